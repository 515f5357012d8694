import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from negfocus.model.pointers import best_spans


@given(st.integers(0, 1000), st.integers(1, 120))
def test_the_best_span_is_that_of_a_plain_search(seed, size):
    rng = np.random.default_rng(seed)
    starts, ends = rng.dirichlet(np.ones(size + 1), (2, 1))[..., 1:]
    places = np.sort(rng.integers(0, 3, (1, size)))
    spans = [(a, b) for a in range(size) for b in range(a, min(a + 32, size)) if places[0, a] == places[0, b]]
    [found], [probability] = best_spans(starts, ends, places)
    assert tuple(found) == max(spans, key=lambda span: starts[0, span[0]] * ends[0, span[1]])
    assert min(starts[0, found[0]], ends[0, found[1]]) <= probability <= 1


def test_doubt_about_an_edge_does_not_lower_the_probability_of_overlap():
    starts, ends = np.array([[0.5, 0.4, 0, 0.1]]), np.array([[0, 0, 0.9, 0.1]])
    [found], [probability] = best_spans(starts, ends, np.array([[0, 0, 0, 1]]))
    assert (tuple(found), probability) == ((0, 2), pytest.approx(0.9))


def test_a_span_elsewhere_can_count_for_a_share():
    starts = ends = np.array([[0.5, 0, 0.3]])
    [found], [probability] = best_spans(starts, ends, np.array([[0, 0, 1]]), any_counts=0.5)
    assert (tuple(found), probability) == ((0, 0), pytest.approx(0.65))
