"""The BiLSTM-CRF that both networks are: it tags each word as inside or outside."""

from collections.abc import Mapping
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torchcrf import CRF

from negfocus.model.heads import BiLstm
from negfocus.paper.settings import Stack


class Sentences(NamedTuple):
    vectors: Tensor  # (rows, words, width)
    lengths: Tensor  # (rows,)

    @property
    def mask(self) -> Tensor:
        return torch.arange(self.vectors.shape[1], device=self.lengths.device) < self.lengths[:, None]


class Batch(NamedTuple):
    words: Sentences
    marks: Mapping[str, Tensor]  # for each embedding, (rows, words)
    sides: tuple[Sentences, ...]  # the previous and the next sentences, or nothing


class _Layers(nn.Module):
    def __init__(self, width: int, stack: Stack) -> None:
        super().__init__()
        size = 2 * stack.units
        self.layers = nn.ModuleList(BiLstm(size if i else width, size) for i in range(stack.layers))
        self.dropout = nn.Dropout(stack.dropout)

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        for i, layer in enumerate(self.layers):
            states = layer(self.dropout(states) if i else states, lengths)
        return states


class Context(nn.Module):
    """A sentence as one vector, by the word attention of Yang et al. (2016). A missing sentence is all zeros."""

    def __init__(self, width: int, stack: Stack) -> None:
        super().__init__()
        size = 2 * stack.units
        self.lstm = _Layers(width, stack)
        self.attention = nn.Sequential(nn.Linear(size, size), nn.Tanh(), nn.Linear(size, 1, bias=False))

    def forward(self, side: Sentences) -> Tensor:
        states, mask = self.lstm(*side), side.mask[..., None]
        weights = self.attention(states).masked_fill(~mask, -1e4).softmax(dim=1) * mask
        pooled: Tensor = (weights * states).sum(dim=1)  # (rows, 2 * units)
        return pooled


class Tagger(nn.Module):
    """`marks` gives each embedding's number of values and its size."""

    def __init__(
        self, width: int, marks: Mapping[str, tuple[int, int]], stack: Stack, context: Stack | None = None
    ) -> None:
        super().__init__()
        self.marks = nn.ModuleDict({name: nn.Embedding(*shape) for name, shape in marks.items()})
        self.lstm = _Layers(width + sum(size for _, size in marks.values()), stack)
        self.sides = nn.ModuleList([Context(width, context), Context(width, context)] if context else [])
        self.emissions = nn.Linear(2 * stack.units + (4 * context.units if context else 0), 2)
        self.crf = CRF(2, batch_first=True)

    @property
    def device(self) -> torch.device:
        return self.emissions.weight.device

    def forward(self, batch: Batch) -> Tensor:
        """The CRF's emissions, (rows, words, 2)."""
        marks = [embedding(batch.marks[name]) for name, embedding in self.marks.items()]
        states = self.lstm(torch.cat([batch.words.vectors, *marks], dim=-1), batch.words.lengths)
        pooled = [context(side)[:, None] for context, side in zip(self.sides, batch.sides, strict=True)]
        joined = torch.cat([states, *(one.expand(-1, states.shape[1], -1) for one in pooled)], dim=-1)
        emissions: Tensor = self.emissions(joined)
        return emissions
