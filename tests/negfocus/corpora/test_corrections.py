import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from negfocus.corpora.corrections import occurrences, quote
from negfocus.corpora.formats import read_corpus
from negfocus.errors import NegfocusError
from negfocus.spans import Span
from negfocus.text.words import split_words

TEXT = "The firm didn’t sell the  firm's coal in May, it said."
ROLES = [{"label": "ARG0", "text": "The firm"}, {"label": "ARG1", "text": "the firm’s coal"}]
NEGATION = {
    "cue": "n't",
    "verb": "sell",
    "roles": ROLES,
    "scope": ["The firm did", {"text": "sell the firm's coal"}, [38, 44]],
    "focus": "ARG1",
    "mood": "assert",
}


@pytest.fixture
def read(tmp_path):
    def read(text=TEXT, **change):
        (path := tmp_path / "mine.jsonl").write_text(json.dumps({"text": text, "negations": [NEGATION | change]}))
        [example] = read_corpus("labels", str(path))
        return example.frames[0]

    return read


def test_words_stand_for_offsets_however_they_are_spaced_and_quoted(read):
    frame = read()
    assert (frame.cue, frame.verb, frame.focus) == (Span(12, 15), Span(16, 20), Span(21, 37))
    assert frame.scope == (Span(0, 12), Span(16, 37), Span(38, 44))
    assert [read(focus=focus).focus for focus in ("V", None, 0)] == [frame.verb, frame.verb, Span(0, 8)]


def test_an_edit_to_a_role_or_to_the_sentence_takes_effect(read):
    assert read(roles=[{"label": "ARG1", "text": "coal"}]).focus.of(TEXT) == "coal"
    assert read(text := f"Alas! {TEXT}").focus.of(text) == "the  firm's coal"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"roles": [{"label": "ARG1", "text": "coal", "span": [21, 37]}]}, "text 'coal', but its span .* covers"),
        ({"verb": [16, 20], "verb_text": "said"}, "the verb has the text 'said', but its span"),
        ({"roles": [{"label": "ARG1", "text": "gas"}]}, "ARG1 is 'gas', and the sentence does not have"),
        ({"verb": "sel"}, "the verb is 'sel', and the sentence does not have"),
        ({"verb": " "}, "the sentence does not have"),
        ({"roles": [{"label": "ARG1", "text": "firm"}]}, r"2 times. Give its span: \[4, 8\] or \[26, 30\]"),
        ({"roles": [{"label": "ARG1"}]}, "ARG1 has neither a text nor a span"),
        ({"focus": "ARGM-TMP"}, "none of V, ARG0, ARG1"),
        ({"roles": [role | {"label": "ARG1"} for role in ROLES]}, "several roles are ARG1"),
        ({"cue": 7}, "negations.0.cue"),
    ],
)
def test_an_edit_that_cannot_be_followed_is_refused(read, change, message):
    with pytest.raises(NegfocusError, match=f"mine.jsonl, line 1: .*{message}"):
        read(**change)


@given(st.lists(st.sampled_from(["a", "a", "didn't", "did", " ", " ", "(", "’s", ".", "*", "é", "\n"])), st.data())
def test_quoted_words_find_their_span_again(pieces, data):
    words = split_words(text := "".join(pieces) + " end")
    first, last = sorted(data.draw(st.integers(0, len(words) - 1)) for _ in range(2))
    span = (words[first].start, words[last].end)
    found = occurrences((quoted := quote(text, span))["text"], text)
    assert span in found and ("span" in quoted) == (len(found) > 1)
