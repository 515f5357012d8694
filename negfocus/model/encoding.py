"""Sentences as flat arrays. A CPU worker makes them, so that the worker with the network never loops over words."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from negfocus.model.inputs import Ints, SentenceBatch, Speller
from negfocus.model.windows import windows
from negfocus.text.words import Word

_FIRST, _LAST, _START, _END, _CAPITAL, _PUNCTUATION, _WORDLIKE = range(7)


class _Ragged:
    """Rows of unequal length, end to end."""

    def __init__(self, values: NDArray[np.int32], lengths: Ints) -> None:
        self.values = values
        self.lengths = lengths
        self.starts = np.cumsum(self.lengths) - self.lengths

    def padded(self, rows: Ints) -> tuple[Ints, NDArray[np.bool_]]:
        """The rows, filled out with zeros, and which places are real."""
        places = np.arange(self.lengths[rows].max())
        real = places < self.lengths[rows, None]
        padded = np.zeros((*real.shape, *self.values.shape[1:]), dtype=np.int64)
        padded[real] = self.values[(self.starts[rows, None] + places)[real]]
        return padded, real


class Encoded:
    """The windows of some sentences. A repeated sentence is held, and so analysed, once."""

    def __init__(self, sentences: Sequence[str], speller: Speller) -> None:
        self.sentences = sentences
        self.windows_of: dict[str, range] = {}
        self._forms: list[str] = []  # each window's, between spaces
        pieces: list[int] = []
        words: list[int] = []
        cues: list[tuple[int, int]] = []
        counts: list[tuple[int, int, int]] = []
        for sentence in dict.fromkeys(sentences):
            first = len(counts)
            for window in windows(sentence, speller):
                ids, bounds = speller.pieces(window.words)
                pieces += ids
                for (form, start, end), (opens, closes) in zip(window.words, pairwise(bounds), strict=True):
                    words += (opens, closes - 1, start, end, *_traits(form))
                cues += [(cue.start, cue.stop) for cue in window.cues]
                counts.append((len(ids), len(window.words), len(window.cues)))
                self._forms.append(" ".join([word.form for word in window.words]))
            self.windows_of[sentence] = range(first, len(counts))
        self.sizes, self.lengths, cue_counts = np.array(counts, dtype=np.int64).reshape(-1, 3).T
        self._pieces = _Ragged(np.array(pieces, dtype=np.int32), self.sizes)
        self._words = _Ragged(np.array(words, dtype=np.int32).reshape(-1, 7), self.lengths)
        self._cues = _Ragged(np.array(cues, dtype=np.int32).reshape(-1, 2), cue_counts)

    def batch(self, rows: Ints) -> tuple[SentenceBatch, NDArray[np.bool_], NDArray[np.bool_]]:
        """The encoder's input, then as (windows, words) the punctuation, and the words that could be verbs."""
        pieces, attention = self._pieces.padded(rows)
        words = np.ascontiguousarray(self._words.padded(rows)[0].transpose(2, 0, 1))
        batch = SentenceBatch(pieces, attention.astype(np.int64), words[_FIRST], words[_LAST], words[_CAPITAL])
        return batch, words[_PUNCTUATION] > 0, words[_WORDLIKE] > 0

    def cues(self, rows: Ints) -> tuple[Ints, Ints]:
        """For each cue of these windows, its window's place among them, and its first word and the one after it."""
        cues, real = self._cues.padded(rows)
        return real.nonzero()[0], cues[real]

    def words(self, window: int) -> tuple[Word, ...]:
        first = self._words.starts[window]
        starts, ends = self._words.values[first : first + self.lengths[window], _START : _END + 1].T.tolist()
        return tuple(map(Word._make, zip(self._forms[window].split(" "), starts, ends, strict=True)))


@lru_cache(maxsize=65536)
def _traits(form: str) -> tuple[int, int, int]:
    return int(form.istitle()), int(Word(form, 0, 0).is_punctuation), int(form[-1].isalpha())
