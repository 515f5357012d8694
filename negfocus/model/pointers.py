"""From the scores of each word as a span's start and end to the likeliest span."""

import numpy as np

from negfocus.model.inputs import Floats, Ints, row_sums

_LONGEST = 32  # words; a power of two


def best_spans(starts: Floats, ends: Floats, places: Ints, any_counts: float = 0.0) -> tuple[Ints, Floats]:
    """Each row's first and last word, both in one sentence, and the probability that the right span overlaps that.

    `starts` and `ends` are (rows, words) probabilities, which leave some over for "none". `places` has each word's
    sentence. A span elsewhere counts for `any_counts` of one that overlaps.
    """
    rows, words = np.arange(len(starts)), np.arange(starts.shape[1])
    # The best end within reach of each start, with the reach doubled at every turn.
    reached, reach = ends.copy(), 1
    while reach < _LONGEST:
        further = reached[:, reach:] * (places[:, reach:] == places[:, :-reach])
        np.maximum(reached[:, :-reach], further, out=reached[:, :-reach])
        reach *= 2
    first = (starts * reached).argmax(axis=1)[:, None]
    beside = places == places[rows[:, None], first]
    onward = beside & (words >= first)
    last = np.where(onward & (words < first + _LONGEST), ends, -1).argmax(axis=1)[:, None]
    overlap = np.minimum(row_sums(starts * (beside & (words <= last))), row_sums(ends * onward))
    return np.hstack([first, last]), overlap + any_counts * (row_sums(starts) - overlap)
