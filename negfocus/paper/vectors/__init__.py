"""Frozen word vectors. Each source can be packed into a model's folder, which then needs no other file."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Protocol

import numpy as np

from negfocus.model.inputs import Floats
from negfocus.text.words import split_words

Sentence = tuple[str, ...]


class Source(Protocol):
    @property
    def width(self) -> int: ...

    def embed(self, sentences: Sequence[Sequence[str]]) -> list[Floats]:
        """For each sentence, (words, width)."""


def look_up(source: Source, sentences: Iterable[Sentence]) -> dict[Sentence, Floats]:
    """Each distinct sentence's vectors, and none for the empty one."""
    distinct = [sentence for sentence in dict.fromkeys(sentences) if sentence]
    vectors = source.embed([list(map(_plain, sentence)) for sentence in distinct]) if distinct else []
    found = dict(zip(distinct, vectors, strict=True))
    return found | {(): np.zeros((0, source.width), dtype=np.float32)}


@lru_cache(maxsize=65536)
def _plain(token: str) -> str:
    """So that a treebank's tokens and a newspaper's, with their different quotes and apostrophes, read the same."""
    return "".join(word.form for word in split_words(token)) or token
