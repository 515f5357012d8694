"""Sorting, grouping and finding among millions of 64-bit hashes."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from negfocus_storage.index.embedded import Mask

Numbers = NDArray[np.int64]


def joined(arrays: Iterable[NDArray[Any]]) -> Numbers:
    return np.concatenate([np.empty(0, np.int64), *arrays], dtype=np.int64, casting="unsafe")


def looked_up(wanted: NDArray[np.uint64], keys: NDArray[np.uint64], values: Numbers) -> Numbers:
    """`keys` are in order. What is not among them gets -1."""
    if not len(keys):
        return np.full(len(wanted), -1)
    places = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where(keys[places] == wanted, values[places], -1)


def are_among(hashes: Numbers, wanted: Numbers) -> Mask:
    """As `isin`, several times faster: a table of the low bits rules out most."""
    low = (1 << (32 * min(len(wanted), 1 << 20) + 4096).bit_length()) - 1
    table = np.zeros(low + 1, np.bool_)
    table[wanted & low] = True
    found: Mask = table[hashes & low]
    found[found] = np.isin(hashes[found], wanted)
    return found


def are_lowest(ranks: Numbers, groups: Numbers) -> Mask:
    """Whether each has the lowest rank in its group."""
    # Five times faster than `argsort`: sort with each one's place in its low bits, and then put right what is left.
    low = (1 << len(groups).bit_length()) - 1
    order = groups & ~low
    order |= np.arange(len(groups))
    order.sort()
    is_shared = np.zeros(len(order) + 1, np.bool_)
    is_shared[1:-1] = (order[1:] ^ order[:-1]).view(np.uint64) <= low
    order = order[is_shared[1:] | is_shared[:-1]] & low
    order = order[np.argsort(groups[order], kind="stable")]

    own_groups, own_ranks = groups[order], ranks[order]
    starts = np.flatnonzero(np.diff(own_groups, prepend=own_groups[:1] - 1))
    lowest = np.repeat(np.minimum.reduceat(own_ranks, starts), np.diff(starts, append=len(order)))
    stays = np.ones(len(groups), np.bool_)
    stays[order[own_ranks > lowest]] = False
    return stays
