"""Batched decoding of the CRFs that pytorch-crf trained, where their emissions are: in NumPy, or on torch's device."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np

from negfocus.model.inputs import Floats, Ints

Array = Any  # NumPy's or torch's. Only what the two have in common is used.


def library_of(array: Array) -> Any:
    return np if isinstance(array, np.ndarray) else import_module("torch")


@dataclass(frozen=True, slots=True)
class Crf:
    """A linear-chain CRF. Emissions are (rows, words, tags), and a row's words past its length are ignored."""

    start: Floats
    steps: Floats  # (before, after)
    end: Floats

    def best(self, emissions: Array, lengths: Ints) -> list[list[int]]:
        """Each row's likeliest tags."""
        return [row[:length] for row, length in zip(self.paths(emissions, lengths).tolist(), lengths, strict=True)]

    def paths(self, emissions: Array, lengths: Ints) -> Array:
        """The same as (rows, words), with 0 past each row's end."""
        xp, (start, steps, end), real = self._beside(emissions, lengths)
        scores = [start + emissions[:, 0]]
        for word in range(1, emissions.shape[1]):
            reached = xp.amax(scores[-1].T[:, :, None] + steps[:, None, :], axis=0) + emissions[:, word]
            scores.append(xp.where(real[:, word, None], reached, scores[-1]))
        # Where each tag came from is worked out on the way back, and so only for the one that matters.
        path = [(scores[-1] + end).argmax(axis=1)]
        for word in range(emissions.shape[1] - 1, 0, -1):
            before = (scores[word - 1] + steps.T[path[-1]]).argmax(axis=1)
            path.append(xp.where(real[:, word], before, path[-1]))
        return xp.stack(path[::-1], axis=1) * real

    def marginals(self, emissions: Array, lengths: Ints, path: Array) -> tuple[Array, Array]:
        """For each word of a path of role tags, the probability of its tag, and that the role before it goes on.

        The backward algorithm turns the CRF into a Markov chain, in which P(tag b at a word | tag a before it) is
        `steps[a, b] * ahead[word, b] / totals[word, a]`.
        """
        xp = library_of(emissions)
        emissions = xp.asarray(emissions, dtype=xp.float64)
        _, parts, real = self._beside(emissions, lengths)
        start, steps, end = map(xp.exp, parts)
        ahead = xp.exp(emissions - xp.amax(emissions, axis=2, keepdims=True))
        ahead[:, -1] *= end
        for word in range(emissions.shape[1] - 2, -1, -1):
            ahead[:, word] *= xp.where(real[:, word + 1, None], ahead[:, word + 1] @ steps.T, end)
            ahead[:, word] /= ahead[:, word].sum(axis=1, keepdims=True)
        totals = ahead @ steps.T + 1e-300
        marginals = [ahead[:, 0] * start / (ahead[:, 0] @ start)[:, None]]
        for word in range(1, emissions.shape[1]):
            marginals.append((marginals[-1] / totals[:, word]) @ steps * ahead[:, word])
        rows, words = (xp.arange(size, device=path.device) for size in path.shape)
        rows, before = rows[:, None], xp.roll(path, 1, 1)
        inside = before + before % 2
        goes_on = steps[before, inside] * ahead[rows, words, inside] / totals[rows, words, before]
        found = xp.stack(marginals, axis=1)[rows, words, path], goes_on * (real & (words > 0))
        # The last bits of a product of matrices depend on the batch, and this rounds them away.
        return xp.asarray(found[0], dtype=xp.float32), xp.asarray(found[1], dtype=xp.float32)

    def _beside(self, emissions: Array, lengths: Ints) -> tuple[Any, list[Array], Array]:
        """The library, the three parts and the mask of real words, all on the device of the emissions."""
        xp, device = library_of(emissions), emissions.device
        parts = [xp.asarray(part, dtype=emissions.dtype, device=device) for part in (self.start, self.steps, self.end)]
        return xp, parts, xp.asarray(np.arange(emissions.shape[1]) < lengths[:, None], device=device)
