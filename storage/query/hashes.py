"""Sorting, grouping and finding among millions of 64-bit hashes."""

from collections.abc import Callable, Iterable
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
    return np.where(keys.take(places) == wanted, values.take(places), -1)


def are_among(hashes: Numbers, wanted: Numbers) -> Mask:
    """As `isin`, several times faster: a table of the low bits rules out most."""
    low = (1 << (32 * min(len(wanted), 1 << 20) + 4096).bit_length()) - 1
    table = np.zeros(low + 1, np.bool_)
    table[wanted & low] = True
    found: Mask = table.take(hashes & low)
    found[found] = np.isin(hashes[found], wanted)
    return found


def outranked(groups: Numbers, ranks_of: Callable[[Numbers], Numbers]) -> Numbers:
    """The places of those that have not the lowest rank in their group. Ranks are asked for only where they matter."""
    # Five times faster than `argsort`: sort with each one's place in its low bits, and then put right what is left.
    low = (1 << len(groups).bit_length()) - 1
    order = groups & ~low
    order |= np.arange(len(groups))
    order.sort()
    is_shared = np.zeros(len(order) + 1, np.bool_)
    is_shared[1:-1] = (order[1:] ^ order[:-1]).view(np.uint64) <= low
    order = order.compress(is_shared[1:] | is_shared[:-1]) & low
    shared = groups.take(order)
    order, shared = order.take(right := np.argsort(shared, kind="stable")), shared.take(right)

    ranks, starts = ranks_of(order), np.flatnonzero(np.diff(shared, prepend=shared[:1] - 1))
    lowest = np.repeat(np.minimum.reduceat(ranks, starts), np.diff(starts, append=len(order)))
    return np.compress(ranks > lowest, order)
