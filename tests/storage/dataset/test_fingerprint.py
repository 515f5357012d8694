from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from negfocus_storage.dataset.fingerprint import resemblance, sketch


@given(st.integers(1, 300), st.integers(0, 300), st.integers(0, 300))
def test_resemblance_is_near_the_jaccard_index(shared, left, right):
    texts = [
        [f"w{i}" for i in range(shared)] + [f"{own}{i}" for i in range(size)]
        for own, size in [("a", left), ("b", right)]
    ]
    first, second = (set(pairwise(["", *words, ""])) for words in texts)
    estimate = resemblance(*(sketch(" ".join(words))[0] for words in texts))
    assert estimate == pytest.approx(len(first & second) / len(first | second), abs=0.16)


def test_only_the_words_count():
    assert sketch("“It won’t,”  she said.\r\n") == sketch('"it won\'t", she said')


@given(st.text())
def test_any_text_has_a_sketch(text):
    fingerprint, bands = sketch(text)
    assert (len(fingerprint), len(bands), resemblance(fingerprint, fingerprint)) == (128, 8, 1)


def test_stored_sketches_keep_their_meaning():
    fingerprint, bands = sketch("The plant will not reopen until March.")
    assert (fingerprint[:16], bands[0]) == ("0179bea6f74e8f88", -968576404)
