"""Batched decoding of the CRFs that pytorch-crf trained, in NumPy so that the CPU path needs no torch."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from negfocus.model.inputs import Floats, Ints


@dataclass(frozen=True, slots=True)
class Chain:
    """A linear-chain CRF. Emissions are (rows, words, tags), and a row's words past its length are ignored."""

    start: Floats
    steps: Floats  # (before, after)
    end: Floats

    def best(self, emissions: Floats, lengths: Ints) -> list[list[int]]:
        """Each row's likeliest tags."""
        rows, words, tags = emissions.shape
        into = np.ascontiguousarray(self.steps.T)
        score = self.start + emissions[:, 0]
        came_from = np.empty((words, rows, tags), dtype=np.int64)
        for word in range(1, words):
            paths = score[:, None, :] + into  # (rows, after, before)
            came_from[word] = paths.argmax(axis=2)
            reached = np.take_along_axis(paths, came_from[word][..., None], axis=2)[..., 0] + emissions[:, word]
            score = np.where((word < lengths)[:, None], reached, score)
        tag = (score + self.end).argmax(axis=1)
        path = np.empty((rows, words), dtype=np.int64)
        for word in range(words - 1, 0, -1):
            path[:, word] = tag
            tag = np.where(word < lengths, came_from[word, np.arange(rows), tag], tag)
        path[:, 0] = tag
        return [row[:length] for row, length in zip(path.tolist(), lengths, strict=True)]

    def onward(self, emissions: Floats, lengths: Ints) -> "Posterior":
        """The same distribution as a Markov chain from left to right, by the backward algorithm."""
        steps, end = np.exp(self.steps.astype(np.float64)), np.exp(self.end.astype(np.float64))
        ahead = np.exp(emissions.astype(np.float64) - emissions.max(axis=2, keepdims=True))
        ahead[:, -1] *= end
        for word in range(emissions.shape[1] - 2, -1, -1):
            ahead[:, word] *= np.where((word + 1 < lengths)[:, None], ahead[:, word + 1] @ steps.T, end)
            ahead[:, word] /= ahead[:, word].sum(axis=1, keepdims=True)
        totals = ahead @ steps.T + 1e-300
        marginals = np.empty_like(ahead)
        marginals[:, 0] = ahead[:, 0] * np.exp(self.start)
        marginals[:, 0] /= marginals[:, 0].sum(axis=1, keepdims=True)
        for word in range(1, emissions.shape[1]):
            marginals[:, word] = (marginals[:, word - 1] / totals[:, word]) @ steps * ahead[:, word]
        return Posterior(steps, ahead, totals, marginals, lengths)


@dataclass(frozen=True, slots=True)
class Posterior:
    """P(tag b at a word | tag a before it) is `steps[a, b] * ahead[row, word, b] / totals[row, word, a]`."""

    steps: NDArray[np.float64]
    ahead: NDArray[np.float64]
    totals: NDArray[np.float64]
    marginals: NDArray[np.float64]
    lengths: Ints

    def of_span(self, row: int, words: range, begin: int) -> float:
        """The probability that exactly these words bear the role that opens with tag `begin`."""
        inside, before = begin + 1, begin
        chance = self.marginals[row, words.start, begin]
        for word in range(words.start + 1, min(words.stop + 1, self.lengths[row])):
            goes_on = self.steps[before, inside] * self.ahead[row, word, inside] / self.totals[row, word, before]
            chance *= goes_on if word < words.stop else 1 - goes_on
            before = inside
        return max(float(chance), 0.0)
