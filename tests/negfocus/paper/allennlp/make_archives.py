"""Trains AllenNLP's two role labellers, tiny, on a few sentences, and archives them. Run by AllenNLP's Python."""

import json
import sys
from pathlib import Path

import allennlp_models.structured_prediction  # noqa: F401
import torch
from allennlp.common import Params
from allennlp.data import Batch, DatasetReader, Token, Vocabulary
from allennlp.models import Model, archive_model
from transformers import BertConfig, BertModel

# ARG3 and ARG4 are wrong on purpose, so that no other labeller's answer can pass for these.
FRAMES = [
    "ARG3 The ferry|O did|ARGM-NEG not|V sail|ARG4 until Monday|O .",
    "ARG0 She|O will|ARGM-NEG not|V sing|ARGM-PNC for money|O and he never dances .",
    "O She will not sing for money and|ARG0 he|ARGM-NEG never|V dances|O .",
]
PIECES = (
    "[PAD] [UNK] [CLS] [SEP] [MASK] . the fer ##ry did not sail until mon ##day she will sing for money and he never"
)
PIECES += " dance ##s x ##x a b"  # AllenNLP probes a tokenizer with a and b


def configs(bert):
    encoder = {"type": "lstm", "input_size": 24, "hidden_size": 16, "bidirectional": True}
    embedder = {"token_embedders": {"tokens": {"type": "embedding", "embedding_dim": 16}}}
    yield {"type": "srl", "bert_model_name": str(bert)}, {"type": "srl_bert", "bert_model": str(bert)}
    yield {"type": "srl"}, {"type": "srl", "text_field_embedder": embedder, "encoder": encoder, "binary_feature_dim": 8}


def make_bert(folder):
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    BertModel(BertConfig(len(PIECES.split()), max_position_embeddings=64, **sizes)).save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(PIECES.split()))


def instance(reader, frame):
    words, tags = [], []
    for label, *own in map(str.split, frame.split("|")):
        words += own
        tags += ["O"] * len(own) if label == "O" else [f"B-{label}"] + [f"I-{label}"] * (len(own) - 1)
    return reader.text_to_instance(list(map(Token, words)), [int(tag == "B-V") for tag in tags], tags)


def make_archive(reading, settings, folder):
    work = folder / settings["type"]
    work.mkdir()
    (work / "config.json").write_text(json.dumps({"dataset_reader": reading, "model": settings}))
    reader = DatasetReader.from_params(Params(dict(reading)))
    batch = Batch([instance(reader, frame) for frame in FRAMES])
    vocabulary = Vocabulary.from_instances(batch.instances)
    batch.index_instances(vocabulary)
    model = Model.from_params(vocab=vocabulary, params=Params(settings)).train()
    optimiser, tensors = torch.optim.Adam(model.parameters(), 0.01), batch.as_tensor_dict()
    for _ in range(100):
        optimiser.zero_grad()
        model(**tensors)["loss"].backward()
        optimiser.step()
    torch.save(model.state_dict(), work / "best.th")
    vocabulary.save_to_files(work / "vocabulary")
    archive_model(work, archive_path=folder / f"{work.name}.tar.gz")


if __name__ == "__main__":
    torch.manual_seed(0)
    torch.set_num_threads(1)
    out = Path(sys.argv[1])
    make_bert(bert := out / "bert-uncased")
    for pair in configs(bert):
        make_archive(*pair, out)
    (bert / "pytorch_model.bin").unlink()  # an archive brings its own weights
