import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from negfocus.alternatives.verbs import FORMS, inflect, lemma_of, tags_of


@pytest.mark.parametrize(
    ("verb", "expected"),
    [
        ("pay", "pays paid paid paying"),
        ("wake", "wakes woke woken waking"),
        ("co-write", "co-writes co-wrote co-written co-writing"),
        ("retweet", "retweets retweeted retweeted retweeting"),
    ],
)
def test_forms(verb, expected):
    assert [inflect(verb, tag) for tag in FORMS] == expected.split()


def test_a_spelling_may_have_several_tags():
    assert tags_of("put") == {"VB", "VBP", "VBD", "VBN"}
    assert tags_of("took") == {"VBD"}
    assert tags_of("travelling") == {"VBG"}


@given(st.text(min_size=1, max_size=8))
@example("re-")
def test_any_word_has_a_lemma_and_forms(word):
    assert lemma_of(word, bare=False)
    assert all(inflect(word, tag) for tag in FORMS)
