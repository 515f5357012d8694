"""How far a difference between two systems could be rng."""

from collections.abc import Sequence

import numpy as np

_RESAMPLES = 10_000


def difference_interval(a: Sequence[bool], b: Sequence[bool]) -> tuple[float, float, float]:
    """The accuracy of `a` less that of `b`, and its 95% interval, in points, by a seeded paired bootstrap."""
    if len(a) != len(b) or not len(a):
        raise ValueError(f"Expected two verdicts on each of the same instances, but got {len(a)} and {len(b)}.")
    gains = np.array(a, dtype=np.int64) - np.array(b, dtype=np.int64)
    # A resample matters only by how many losses, ties and wins it draws.
    shares = np.bincount(gains + 1, minlength=3) / len(gains)
    losses, _, wins = np.random.default_rng(0).multinomial(len(gains), shares, _RESAMPLES).T
    low, high = np.percentile(100 * (wins - losses) / len(gains), [2.5, 97.5])
    return 100 * float(gains.mean()), float(low), float(high)
