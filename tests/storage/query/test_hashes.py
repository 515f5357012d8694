import numpy as np
import pytest

from negfocus_storage.query.hashes import are_among, are_lowest


@pytest.mark.parametrize("count", [0, 1, 300])
def test_hashes_that_share_their_high_or_low_bits_are_told_apart(count):
    chance = np.random.default_rng(count)
    hashes = (chance.integers(-4, 4, count) << 60) + chance.integers(20, size=count)
    ranks = chance.integers(5, size=count)
    lowest = [rank == ranks[hashes == one].min() for one, rank in zip(hashes, ranks, strict=True)]
    assert are_lowest(ranks, hashes).tolist() == lowest
    assert are_among(hashes, hashes[:9]).tolist() == [one in hashes[:9] for one in hashes]
