import pytest
from hypothesis import given
from hypothesis import strategies as st

from negfocus.negation import CUE_KINDS
from negfocus.text.cues import find_cues, may_negate
from negfocus.text.words import split_words


@pytest.mark.parametrize(
    ("text", "forms"),
    [
        ("It won’t", "It will not"),
        ("CAN'T, cannot", "can not , can not"),
        ("they didnt", "they did not"),
        ("do n't", "do not"),
        ("O'Hare's not-for-profit", "O'Hare 's not-for-profit"),
        ("$1,200.50 in the U.S.", "$ 1,200.50 in the U.S."),
        ("ne\u00adver 📉 mind", "never mind"),
    ],
)
def test_forms(text, forms):
    assert [word.form for word in split_words(text)] == forms.split()


@pytest.mark.parametrize(
    ("text", "cues"),
    [
        ("It no\nlonger works, nor did it.", ["no\nlonger", "nor"]),
        ("We cannot and shouldn´t.", ["not", "n´t"]),
        ("A notable knot in Norway, no less.", []),
        ("A never-ending wont.", []),
    ],
)
def test_cues(text, cues):
    words = split_words(text)
    assert [text[words[cue.words[0]].start : words[cue.words[-1]].end] for cue in find_cues(words)] == cues


PIECES = [
    "not",
    "n't",
    "n’t",
    "did",
    "nt",
    "can",
    "no",
    " longer",
    "Nor",
    "one",
    "rule",
    "out",
    "fail",
    "to",
    " ",
    "-",
    "_",
    "1",
    "é",
    "\u00ad",
    "📉",
    ".",
]


@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join) | st.text())
def test_words_are_in_order_and_the_quick_filter_misses_no_cue(text):
    words = split_words(text)
    edges = [edge for word in words for edge in (word.start, word.end)]
    assert edges == sorted(edges)
    assert all(word.form and word.start < word.end <= len(text) for word in words)
    assert may_negate(text) or not find_cues(words)
    assert may_negate(text, CUE_KINDS) or not find_cues(words, CUE_KINDS)
