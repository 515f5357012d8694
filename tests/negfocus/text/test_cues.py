import pytest

from negfocus.negation import CUE_KINDS
from negfocus.text.cues import find_cues, is_negative_adjective, may_open_argument
from negfocus.text.words import split_words


@pytest.mark.parametrize(
    ("text", "cues"),
    [
        ("No one came, and there was no bus.", [("No one", "argument"), ("no", "argument")]),
        ("It no longer runs, and RARELY did.", [("no longer", "verbal"), ("RARELY", "approximate")]),
        ("They left without ever paying.", [("without", "preposition")]),
        (
            "She ruled out a sale and declined on Monday to say why.",
            [("ruled out", "lexical"), ("declined", "lexical")],
        ),
        ("No, prices declined, the plan failed, and the court ruled without delay.", []),
    ],
)
def test_possible_cues_have_a_kind(text, cues):
    words = split_words(text)
    found = [(text[words[c.words[0]].start : words[c.words[-1]].end], c.kind) for c in find_cues(words, CUE_KINDS)]
    assert found == cues
    assert len(find_cues(words)) == sum(kind == "verbal" for _, kind in cues)


@pytest.mark.parametrize(
    ("text", "may"), [("Not all came.", True), ("Neither came.", True), ("It did not come.", False)]
)
def test_only_a_quantifying_cue_may_stand_in_a_role(text, may):
    words = split_words(text)
    assert [may_open_argument(cue, words) for cue in find_cues(words)] == [may]


def test_a_participle_with_un_is_an_adjective_unless_it_undoes_something():
    assert all(map(is_negative_adjective, "uncontested Unannounced uninvited unyielding non-binding".split()))
    assert not any(map(is_negative_adjective, "uncovered unveiled united undermined unfolding contested".split()))
