from itertools import pairwise, product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torchcrf import CRF

from negfocus.model.config import FORMAT_1
from negfocus.model.decoding import Crf
from negfocus.model.labels import allowed_role_steps, roles_to_tags, tags_to_roles
from negfocus.model.predictions import span_probability

seeds = st.integers(0, 2**31)
lengths = st.lists(st.integers(1, 4), min_size=1, max_size=3).map(np.array)
libraries = st.sampled_from([np.asarray, torch.from_numpy])


def random_chain(seed, lengths, tags=5):
    draw = np.random.default_rng(seed).standard_normal
    chain = Crf(draw(tags, np.float32), draw((tags, tags), np.float32), draw(tags, np.float32))
    return chain, 2 * draw((len(lengths), max(lengths), tags), np.float32)


@given(seeds, lengths, libraries)
def test_best_path_is_that_of_pytorch_crf(seed, lengths, place):
    chain, emissions = random_chain(seed, lengths)
    crf = CRF(5, batch_first=True)
    parts = {"start_transitions": chain.start, "transitions": chain.steps, "end_transitions": chain.end}
    crf.load_state_dict({name: torch.from_numpy(part) for name, part in parts.items()})
    mask = torch.from_numpy(np.arange(max(lengths)) < lengths[:, None])
    assert chain.best(place(emissions), lengths) == crf.decode(torch.from_numpy(emissions), mask)


@given(seeds, lengths, libraries, st.data())
def test_span_probability_is_the_sum_over_all_paths(seed, lengths, place, data):
    chain, emissions = random_chain(seed, lengths, tags=3)
    start = data.draw(st.integers(0, lengths[0] - 1))
    stop = data.draw(st.integers(start + 1, lengths[0]))

    def weight(path):
        steps = sum(chain.steps[a, b] for a, b in pairwise(path))
        return np.exp(chain.start[path[0]] + steps + emissions[0, range(len(path)), path].sum() + chain.end[path[-1]])

    paths = list(product(range(3), repeat=lengths[0]))
    with_span = [p for p in paths if p[start:stop] == (1, *[2] * (stop - start - 1)) and p[stop : stop + 1] != (2,)]
    expected = sum(map(weight, with_span)) / sum(map(weight, paths))
    path = np.zeros(emissions.shape[:2], dtype=np.int64)
    path[0, : lengths[0]] = data.draw(st.sampled_from(with_span))
    marginals, goes_on = (part[0].tolist() for part in chain.marginals(place(emissions), lengths, place(path)))
    assert span_probability(range(start, stop), marginals, goes_on) == pytest.approx(expected, abs=1e-5)


@given(seeds)
def test_the_shipped_crf_emits_only_valid_roles(model, seed):
    emissions = 50 * np.random.default_rng(seed).standard_normal((1, 12, 1 + 2 * len(FORMAT_1.roles)), np.float32)
    [tags] = model.annotator.system.roles.best(emissions, np.array([12]))
    opens, follows = allowed_role_steps(1 + 2 * len(FORMAT_1.roles))
    assert opens[tags[0]] and follows[tags[:-1], tags[1:]].all()
    assert roles_to_tags(tags_to_roles(tags, FORMAT_1.roles), 12, FORMAT_1.roles) == tags
