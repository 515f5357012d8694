"""Rows as padded batches, and what a tagger says of many rows."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from negfocus.model.inputs import Floats, by_length, pad
from negfocus.paper.tagger import Batch, Sentences, Tagger

_BATCH_WORDS = 1024


class Row(NamedTuple):
    words: Floats  # (words, width)
    marks: Mapping[str, Sequence[int]]
    sides: tuple[Floats, ...] = ()


def to_batch(rows: Sequence[Row], device: torch.device) -> Batch:
    marks = {name: torch.from_numpy(pad([row.marks[name] for row in rows])).to(device) for name in rows[0].marks}
    sides = tuple(_padded(side, device) for side in zip(*(row.sides for row in rows), strict=True))
    return Batch(_padded([row.words for row in rows], device), marks, sides)


def to_tags(inside: Sequence[Collection[int]], emissions: Tensor) -> Tensor:
    flags = [[int(word in words) for word in range(emissions.shape[1])] for words in inside]
    return torch.tensor(flags, device=emissions.device)


@torch.no_grad()
def likeliest(tagger: Tagger, rows: Sequence[Row]) -> list[frozenset[int]]:
    """The words that are inside on each row's best path."""
    found = {}
    for group, emissions, mask in _emitted(tagger, rows):
        for place, tags in zip(group, tagger.crf.decode(emissions, mask), strict=True):
            found[place] = frozenset(word for word, tag in enumerate(tags) if tag)
    return [found[place] for place in range(len(rows))]


@torch.no_grad()
def log_probabilities(
    tagger: Tagger, rows: Sequence[Row], options: Sequence[Sequence[Collection[int]]]
) -> list[list[float]]:
    """For each of a row's options, the log probability that exactly those words are inside."""
    found: dict[int, Tensor] = {}
    for group, emissions, mask in _emitted(tagger, rows):
        owners = [row for row, place in enumerate(group) for _ in options[place]]
        tags = to_tags([words for place in group for words in options[place]], emissions)
        scores = tagger.crf(emissions[owners], tags, mask[owners], reduction="none")
        found |= dict(zip(group, scores.split([len(options[place]) for place in group]), strict=True))
    return [found[place].tolist() for place in range(len(rows))]


def _emitted(tagger: Tagger, rows: Sequence[Row]) -> Iterator[tuple[list[int], Tensor, Tensor]]:
    for group in by_length([len(row.words) for row in rows], _BATCH_WORDS):
        batch = to_batch([rows[place] for place in group], tagger.device)
        yield group, tagger(batch), batch.words.mask


def _padded(sentences: Sequence[Floats], device: torch.device) -> Sentences:
    lengths = [len(sentence) for sentence in sentences]
    vectors = np.zeros((len(sentences), max(*lengths, 1), sentences[0].shape[1]), dtype=np.float32)
    for row, sentence in zip(vectors, sentences, strict=True):
        row[: len(sentence)] = sentence
    return Sentences(torch.from_numpy(vectors).to(device), torch.tensor(lengths, device=device))
