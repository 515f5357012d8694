"""The head that reads a negation in its passage: who says it, what holds instead, and how to say it affirmatively.

The encoder has read only the negation's own sentence. The others come as bare word pieces, at a fortieth of the cost.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from negfocus.model.config import ContextConfig
from negfocus.model.context import TRAIT_SETS
from negfocus.model.heads import MASKED, BiLstm, pick, positions_in
from negfocus.model.word_encoder import WordEncoder
from negfocus.text.passages import PLACES

_FEW = 3  # insertions reported for each word


class ContextScores(NamedTuple):
    pointers: Tensor  # (frames, 4, 1 + words): the speaker's start and end, then those of what holds instead; 0 is none
    kinds: Tensor  # (frames, kinds)
    actions: Tensor  # (frames, words, actions)
    insertions: Tensor  # (frames, words, insertions)
    summary: Tensor  # (frames, size)


class ContextHead(nn.Module):
    def __init__(self, encoder: WordEncoder, frame_size: int, config: ContextConfig, dropout: float) -> None:
        super().__init__()
        size = config.size
        self._encoder = [] if config.embedding else [encoder]  # in a list, so that its weights are not stored twice
        if config.embedding:
            self.word_embeddings = nn.Embedding(encoder.transformer.config.vocab_size, config.embedding)
        self.piece = nn.Linear(config.embedding or encoder.width, size)
        self.traits = nn.Embedding(len(PLACES) * TRAIT_SETS, size)
        nn.init.normal_(self.traits.weight, std=0.3)
        self.own = nn.Linear(encoder.width + frame_size, size)
        self.layers = nn.ModuleList(BiLstm(size, size) for _ in range(2))
        self.norms = nn.ModuleList(nn.LayerNorm(size) for _ in range(2))
        self.query, self.gist = nn.Linear(size, size), nn.Linear(2 * size, size)
        self.dropout = nn.Dropout(dropout)
        self.summary = nn.Sequential(nn.Linear(2 * size, size), nn.GELU())
        self.pointers, self.none = nn.Linear(size, 4), nn.Linear(size, 4)
        self.kinds = nn.Linear(size, len(config.kinds))
        self.kind = nn.Embedding(len(config.kinds), size)
        nn.init.normal_(self.kind.weight, std=0.3)
        self.edit = nn.Linear(size, size)
        self.actions, self.insertions = nn.Linear(size, len(config.actions)), nn.Linear(size, len(config.insertions))

    def forward(
        self, words: Tensor, states: Tensor, verb: Tensor, pieces: Tensor, traits: Tensor, own: Tensor, length: Tensor
    ) -> tuple[Tensor, ...]:
        """Probabilities: the pointers as (frames, words, 4), without their "none", then the fields of `Rewrite`."""
        scores = self.score(words, states, verb, pieces, traits, own, length)
        likeliest, insertions = scores.insertions.softmax(dim=-1).topk(min(_FEW, self.insertions.out_features))
        pointers, kinds, actions = (part.softmax(dim=-1) for part in scores[:3])
        return pointers[..., 1:].transpose(1, 2), kinds, actions, insertions, likeliest, scores.summary

    def score(
        self,
        words: Tensor,
        states: Tensor,
        verb: Tensor,
        pieces: Tensor,
        traits: Tensor,
        own: Tensor,
        length: Tensor,
        kind: Tensor | None = None,
    ) -> ContextScores:
        """The edits are those for `kind`, or without it for the likeliest kind, so that they agree with one another."""
        padding = (positions_in(pieces) >= length[:, None])[..., None]
        vectors = self._encoder[0].encode(pieces, ~padding[..., 0]) if self._encoder else self.word_embeddings(pieces)
        seen = self.own(torch.cat([words, states], dim=-1))
        anchor = pick(seen, verb[:, None])
        seen = pick(torch.cat([torch.zeros_like(anchor), seen], dim=1), own)
        hidden = self.dropout(seen + self.piece(vectors) + self.traits(traits))
        hidden = self.dropout(self.norms[0](hidden + 4 * self.layers[0](hidden, length)))
        # Every word learns of the negation and of the passage as a whole, which an LSTM would have to carry far.
        weights = (hidden @ self.query(anchor).transpose(1, 2) / self.query.out_features**0.5).masked_fill(
            padding, MASKED
        )
        hidden = hidden + self.gist(torch.cat([anchor, weights.softmax(dim=1).transpose(1, 2) @ hidden], dim=-1))
        hidden = self.dropout(self.norms[1](hidden + 4 * self.layers[1](hidden, length)))

        summary = self.summary(torch.cat([anchor[:, 0], hidden.masked_fill(padding, MASKED).amax(dim=1)], dim=-1))
        pointers = torch.cat([self.none(summary)[:, None], self.pointers(hidden).masked_fill(padding, MASKED)], dim=1)
        kinds = self.kinds(summary)
        kind = kinds[:, 1:].argmax(dim=1) + 1 if kind is None else kind
        edits = nn.functional.gelu(self.edit(hidden) + self.kind(kind)[:, None])
        return ContextScores(pointers.transpose(1, 2), kinds, self.actions(edits), self.insertions(edits), summary)
