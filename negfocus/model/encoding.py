"""Passages as flat arrays. A CPU worker makes them, so that the worker with the network never loops over words."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from negfocus.model import context
from negfocus.model.config import Config
from negfocus.model.inputs import Ints, PieceTokenizer, SentenceBatch
from negfocus.model.windows import windows
from negfocus.negation import CUE_KINDS, CueKind
from negfocus.text.cues import find_cues, is_negative_adjective, may_open_argument
from negfocus.text.passages import Passage
from negfocus.text.words import Word, split_words

_CAPITAL, _PUNCTUATION, _WORDLIKE, _ADJECTIVE = 1, 2, 4, 8
CUE_START, CUE_STOP, CUE_KIND, CUE_IN_ROLE = range(4)  # the last is 1 where a role may hold the cue


class Ragged:
    """Rows of unequal length, end to end."""

    def __init__(self, values: NDArray[Any], lengths: ArrayLike) -> None:
        self.values = values
        self.lengths = np.array(lengths, dtype=np.int64)
        self.starts = np.cumsum(self.lengths) - self.lengths

    @classmethod
    def of(cls, rows: Sequence[ArrayLike], *columns: int) -> "Ragged":
        arrays = [np.asarray(row, dtype=np.int32).reshape(-1, *columns) for row in rows]
        return cls(np.concatenate([np.empty((0, *columns), np.int32), *arrays]), list(map(len, arrays)))

    def __getitem__(self, row: int) -> NDArray[Any]:
        return self.values[self.starts[row] : self.starts[row] + self.lengths[row]]

    def padded(self, rows: Ints) -> tuple[Ints, NDArray[np.bool_]]:
        """The rows, filled out with zeros, and which places are real."""
        places = np.arange(self.lengths[rows].max())
        real = places < self.lengths[rows, None]
        padded = np.zeros((*real.shape, *self.values.shape[1:]), dtype=np.int64)
        padded[real] = self.values[(self.starts[rows, None] + places)[real]]
        return padded, real


class Encoded:
    """The windows of some passages. A repeated passage is held, and so analysed, once."""

    def __init__(
        self, passages: Sequence[Passage], kinds: Collection[CueKind], tokenizer: PieceTokenizer, config: Config
    ) -> None:
        self.kinds = tuple(kind for kind in config.cue_kinds if kind in kinds)
        numbers = {passage: number for number, passage in enumerate(dict.fromkeys(passages))}
        self.distinct = np.array([numbers[passage] for passage in passages], dtype=np.int64)  # each one's number
        stretches, pieces, words, cues = [], [], [], []
        contexts: list[ArrayLike] = []
        knows_arguments = "argument" in config.cue_kinds
        for number, passage in enumerate(numbers):
            every = split_words(passage.sentence)
            for window in windows(every, find_cues(every, self.kinds), tokenizer, config.window):
                own = every[window.words.start : window.words.stop]
                ids, bounds = tokenizer.pieces(own)
                stretches.append((number, window.words.start, window.words.stop))
                pieces.append(ids)
                words.append(np.array([bounds[:-1], bounds[1:], [_traits(word.form) for word in own]]).T)
                cues.append(
                    [
                        (
                            c.words.start,
                            c.words.stop,
                            CUE_KINDS.index(c.kind),
                            knows_arguments and may_open_argument(c, own),
                        )
                        for c in window.cues
                    ]
                )
                contexts.append(context.context_rows(passage, own, config.context, tokenizer) if config.context else [])
        self.owners, self._first_words, self._last_words = np.array(stretches, dtype=np.int64).reshape(-1, 3).T
        self._pieces = Ragged.of(pieces)
        self._words, self._cues = Ragged.of(words, 3), Ragged.of(cues, 4)
        self.contexts = Ragged.of(contexts, len(context.COLUMNS))
        self.sizes, self.lengths = self._pieces.lengths, self._words.lengths  # each window's, in pieces and in words
        self._passages = list(numbers)

    def batch(self, rows: Ints) -> tuple[SentenceBatch, NDArray[np.bool_]]:
        """The encoder's input, then as (3, windows, words): punctuation, what could be a verb, and plain adjectives."""
        pieces, attention = self._pieces.padded(rows)
        first, stop, traits = np.ascontiguousarray(self._words.padded(rows)[0].transpose(2, 0, 1))
        batch = SentenceBatch(pieces, attention.astype(np.int64), first, (stop - 1).clip(min=0), traits & _CAPITAL)
        return batch, np.stack([traits & trait > 0 for trait in (_PUNCTUATION, _WORDLIKE, _ADJECTIVE)])

    def cues(self, rows: Ints) -> tuple[Ints, Ints]:
        """For each cue of these windows, its window's place among them, and its `CUE_` columns."""
        cues, real = self._cues.padded(rows)
        return real.nonzero()[0], cues[real]

    def text(self, window: int) -> tuple[Passage, tuple[Word, ...]]:
        """A window's passage, and its words."""
        passage = self._passages[self.owners[window]]
        return passage, tuple(split_words(passage.sentence)[self._first_words[window] : self._last_words[window]])


@lru_cache(maxsize=65536)
def _traits(form: str) -> int:
    return (
        _CAPITAL * form.istitle()
        + _PUNCTUATION * Word(form, 0, 0).is_punctuation
        + _WORDLIKE * form[-1].isalpha()
        + _ADJECTIVE * is_negative_adjective(form)
    )
