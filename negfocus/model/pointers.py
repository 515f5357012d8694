"""From the scores of each word as a span's start and end to the likeliest span."""

import numpy as np

from negfocus.model.inputs import Floats, Ints

_LONGEST = 32  # words


def best_spans(starts: Floats, ends: Floats, places: Ints) -> tuple[Ints, Floats]:
    """Each row's first and last word, both in one sentence, and the probability that the right span overlaps that.

    `starts` and `ends` are (rows, words) probabilities, which leave some over for "none". `places` has each word's
    sentence.
    """
    rows, words = np.arange(len(starts)), np.arange(starts.shape[1])
    reached = np.minimum(words[:, None] + np.arange(_LONGEST), words[-1])  # (words, lengths)
    joint = starts[:, :, None] * ends[:, reached] * (places[:, reached] == places[:, :, None])
    first, length = np.divmod(joint.reshape(len(rows), -1).argmax(axis=1), _LONGEST)
    last = reached[first, length]
    beside = places == places[rows, first, None]
    begun = (starts * (beside & (words <= last[:, None]))).sum(axis=1)
    unfinished = (ends * (beside & (words >= first[:, None]))).sum(axis=1)
    return np.stack([first, last], axis=1), np.minimum(begun, unfinished)
