"""Words, frames and focus candidates as the padded arrays that the network reads."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from negfocus.model.labels import VERB, WordRole
from negfocus.text.words import Word

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]

_MOST_PIECES = 8  # of one word; the rest of a URL or a hash says nothing about grammar


class SentenceBatch(NamedTuple):
    pieces: Ints  # (sentences, pieces)
    attention: Ints  # (sentences, pieces)
    first: Ints  # (sentences, words): each word's first piece
    last: Ints  # (sentences, words)
    capitals: Ints  # (sentences, words): 1 for a word in title case


class FrameBatch(NamedTuple):
    verb: Ints  # (frames,)
    cue: Ints  # (frames, words): 1 on the cue
    length: Ints  # (frames,)
    convention: Ints  # (frames,)


class CandidateBatch(NamedTuple):
    start: Ints  # (frames, candidates)
    end: Ints  # (frames, candidates); 0 for padding
    label: Ints  # (frames, candidates)


class PieceTokenizer:
    """Cuts words into an encoder's word pieces."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.source = tokenizer
        self._open, self._close = tokenizer.encode("").ids
        self._unknown = tokenizer.encode(" ?", add_special_tokens=False).ids
        self.tokenize = lru_cache(maxsize=100_000)(self._tokenize)

    def _tokenize(self, form: str) -> list[int]:
        # The space marks the start of a word for byte-pair tokenizers; the others ignore it.
        return self.source.encode(f" {form[:64]}", add_special_tokens=False).ids[:_MOST_PIECES] or self._unknown

    def size(self, words: Sequence[Word]) -> int:
        return 2 + sum(len(self.tokenize(word.form)) for word in words)

    def pieces(self, words: Sequence[Word]) -> tuple[list[int], list[int]]:
        """A sentence's pieces, and the places between its words."""
        ids, bounds = [self._open], [1]
        for word in words:
            ids += self.tokenize(word.form)
            bounds.append(len(ids))
        return [*ids, self._close], bounds

    def batch(self, sentences: Sequence[Sequence[Word]]) -> SentenceBatch:
        pieces, first, last = [], [], []
        for ids, bounds in map(self.pieces, sentences):
            pieces.append(ids)
            first.append(bounds[:-1])
            last.append([bound - 1 for bound in bounds[1:]])
        capitals = [[word.form.istitle() for word in words] for words in sentences]
        return SentenceBatch(pad(pieces), pad([[1] * len(ids) for ids in pieces]), pad(first), pad(last), pad(capitals))


def pad(rows: Sequence[Sequence[int]], width: int = 0, fill: int = 0) -> Ints:
    array = np.full((len(rows), width or max(map(len, rows))), fill, dtype=np.int64)
    for target, row in zip(array, rows, strict=True):
        target[: len(row)] = row
    return array


def row_sums(padded: Floats) -> Floats:
    """Added in order, since the last bits of NumPy's own sum depend on how much padding follows."""
    return padded.cumsum(axis=1)[:, -1]


def batch_frames(
    verbs: Sequence[int], cues: Sequence[Sequence[int]], lengths: Sequence[int], conventions: Sequence[int], width: int
) -> FrameBatch:
    marks = np.zeros((len(cues), width), dtype=np.int64)
    for row, cue in zip(marks, cues, strict=True):
        row[list(cue)] = 1
    return FrameBatch(
        np.array(verbs, dtype=np.int64),
        marks,
        np.array(lengths, dtype=np.int64),
        np.array(conventions, dtype=np.int64),
    )


def batch_candidates(frames: Sequence[Sequence[WordRole]], roles: Sequence[str]) -> CandidateBatch:
    labels = (*roles, VERB)
    return CandidateBatch(
        pad([[words.start for _, words in frame] for frame in frames]),
        pad([[words.stop for _, words in frame] for frame in frames]),
        pad([[labels.index(label) for label, _ in frame] for frame in frames]),
    )


def by_length(sizes: Sequence[float], budget: int) -> Iterator[list[int]]:
    """Positions grouped by like size, so that no padded group of several passes `budget`."""
    group: list[int] = []
    for position in sorted(range(len(sizes)), key=sizes.__getitem__):
        if group and (len(group) + 1) * sizes[position] > budget:
            yield group
            group = []
        group.append(position)
    if group:
        yield group
