import numpy as np
import pytest

from negfocus_storage.query.hashes import are_among, outranked


@pytest.mark.parametrize("count", [0, 1, 300])
def test_hashes_that_share_their_high_or_low_bits_are_told_apart(count):
    chance = np.random.default_rng(count)
    hashes = (chance.integers(-4, 4, count) << 60) + chance.integers(20, size=count)
    ranks = chance.integers(5, size=count)
    later = [place for place, one in enumerate(hashes) if ranks[place] > ranks[hashes == one].min()]
    assert sorted(outranked(hashes, ranks.take)) == later
    assert are_among(hashes, hashes[:9]).tolist() == [one in hashes[:9] for one in hashes]
