import numpy as np
import pytest

from negfocus.corpora.pbfoc import read_pbfoc
from negfocus.model.instance import Instance
from negfocus.scoring.bootstrap import difference_interval
from negfocus.scoring.fixed_order import fixed_order
from tests.columns import pb_foc


def test_the_interval_agrees_with_resampling_the_instances():
    rng = np.random.default_rng(1)
    a = rng.random(400) < 0.8
    b = np.where(rng.random(400) < 0.7, a, rng.random(400) < 0.5)
    drawn = rng.integers(400, size=(4000, 400))
    plain = np.percentile(100 * (a[drawn].mean(axis=1) - b[drawn].mean(axis=1)), [2.5, 97.5])
    assert difference_interval(a.tolist(), b.tolist()) == pytest.approx((100 * (a.mean() - b.mean()), *plain), abs=0.3)


def test_systems_that_always_agree_differ_by_nothing():
    assert difference_interval([True, False] * 9, [True, False] * 9) == (0, 0, 0)
    with pytest.raises(ValueError, match="got 1 and 2"):
        difference_interval([True], [True, False])


def test_the_order_of_roles_is_learned(tmp_path):
    timed = "[A0 We] [AM-NEG never] [V eat] [A1 figs] [AM-TMP !today]"
    plain, bare = "[A0 We] [AM-NEG never] [V eat] [A1 !figs]", "[A0 We] [AM-NEG !never] [V eat]"
    train = list(read_pbfoc(pb_foc(tmp_path / "train", *[timed] * 3, *[plain] * 2, *[bare] * 2)))
    roles = (("ARG0", range(1)), ("ARG1", range(3, 5)), ("ARGM-TMP", range(5, 6)))
    words = tuple("They never sell old cars now".split())
    assert fixed_order(train, [Instance(words, (1,), 2, roles[:n]) for n in (3, 2, 1)]) == [{5}, {3, 4}, {2}]
