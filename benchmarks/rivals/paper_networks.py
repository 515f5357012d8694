"""The networks of the paper's stack at their real sizes, with random weights."""

import time
import zlib
from pathlib import Path

import torch
from allennlp.data import Token, Vocabulary
from allennlp.modules import ConditionalRandomField
from allennlp.modules.elmo import Elmo, batch_to_ids
from allennlp_models.structured_prediction import SrlBert, SrlReader
from torch import nn
from transformers import BertConfig, BertModel

SRL_ROLES = 64  # about as many as OntoNotes has, with its R- and C- forms
FOCUS_ROLES = 15
WORDS = 20_000  # of GloVe's table, whose length does not change the speed
MOST_WORDS = 200  # so that BERT's 512 positions are enough


class Tagger(nn.Module):
    """A BiLSTM-CRF of 350 units over given vectors and embedded features, each a (values, width)."""

    def __init__(self, given: int, features: list[tuple[int, int]], layers: int) -> None:
        super().__init__()
        self.embeddings = nn.ModuleList(nn.Embedding(*feature) for feature in features)
        self.lstm = nn.LSTM(
            given + sum(width for _, width in features), 350, layers, bidirectional=True, batch_first=True
        )
        self.scores = nn.Linear(700, 2)
        self.crf = ConditionalRandomField(2)

    def forward(
        self, given: list[torch.Tensor], features: list[list[list[int]]], mask: torch.Tensor
    ) -> list[list[int]]:
        embedded = [embedding(_pad(rows)) for embedding, rows in zip(self.embeddings, features, strict=True)]
        states, _ = self.lstm(torch.cat([*given, *embedded], dim=2))
        return [tags for tags, _ in self.crf.viterbi_tags(self.scores(states), mask)]


class Stack:
    def __init__(self, folder: Path) -> None:
        torch.manual_seed(0)
        torch.set_num_threads(1)
        torch.set_grad_enabled(False)
        torch.set_flush_denormal(True)
        self.labels = Vocabulary()
        self.labels.add_tokens_to_namespace(["O", *(f"{b}-{i}" for i in range(SRL_ROLES) for b in "BI")], "labels")
        self.reader = SrlReader(bert_model_name=str(folder / "bert-base-uncased"))
        self.srl = SrlBert(self.labels, BertModel(BertConfig())).eval()
        # AllenNLP builds this table again for every batch.
        steps = self.srl.get_viterbi_pairwise_potentials()
        self.srl.get_viterbi_pairwise_potentials = lambda: steps
        self.elmo = Elmo(str(folder / "options.json"), str(folder / "weights.hdf5"), 1, dropout=0).eval()
        self.scope = Tagger(0, [(WORDS, 300), (2, 50)], layers=2).eval()
        self.focus = Tagger(1024, [(2, 50), (FOCUS_ROLES, 200), (2, 200)], layers=3).eval()

    def run(self, frames: list[tuple[list[str], int]]) -> dict[str, float]:
        """The seconds that each stage takes for one batch."""
        sentences = [tuple(words[:MOST_WORDS]) for words, _ in frames]
        verbs = [
            [int(i == verb) for i in range(len(words))] for words, (_, verb) in zip(sentences, frames, strict=True)
        ]
        mask = _pad([[1] * len(words) for words in sentences]).bool()
        clock = [time.perf_counter()]

        instances = [self.reader.text_to_instance([*map(Token, w)], v) for w, v in zip(sentences, verbs, strict=True)]
        tags = [output["tags"] for output in self.srl.forward_on_instances(instances)]
        roles = [[self.labels.get_token_index(tag, "labels") % FOCUS_ROLES for tag in own] for own in tags]
        clock.append(time.perf_counter())

        distinct = list(dict.fromkeys(sentences))  # a sentence's negations share its vectors
        vectors = self.elmo(batch_to_ids(distinct))["elmo_representations"][0][[*map(distinct.index, sentences)]]
        clock.append(time.perf_counter())

        words = [[zlib.crc32(word.encode()) % WORDS for word in own] for own in sentences]
        scopes = self.scope([], [words, verbs], mask)  # the verb's mark costs what the cue's would
        clock.append(time.perf_counter())

        self.focus([vectors], [verbs, roles, scopes], mask)
        clock.append(time.perf_counter())
        return {name: clock[i + 1] - clock[i] for i, name in enumerate(("srl", "elmo", "scope", "focus"))}


def _pad(rows: list[list[int]]) -> torch.Tensor:
    return nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], batch_first=True)
