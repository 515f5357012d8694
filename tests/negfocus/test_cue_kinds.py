"""The shipped model on every kind of cue, and on who speaks."""

import pytest

KINDS = [
    ("Nobody was hurt.", "argument", "Nobody", "hurt"),
    ("The inspector gave no reason.", "argument", "no", "gave"),
    ("Not every school has a nurse.", "argument", "Not", "has"),
    ("The chairman rarely speaks in public.", "approximate", "rarely", "speaks"),
    ("They left without paying the bill.", "preposition", "without", "paying"),
    ("The firm denied all claims.", "lexical", "denied", "claims"),
    ("She refused to sign the deal.", "lexical", "refused", "sign"),
    ("He did not deny taking it.", "verbal", "not", "deny"),
]


@pytest.mark.parametrize(("text", "kind", "cue", "verb"), KINDS)
def test_each_kind_of_cue_is_found(model, text, kind, cue, verb):
    assert [(one.cue_kind, one.cue, one.verb) for one in model.annotate([text])[0]] == [(kind, cue, verb)]


def test_a_cue_word_in_another_sense_is_no_negation(model):
    assert model.annotate(["He was denied entry.", "Prices declined to a new low."]) == [[], []]


def test_verbal_cues_are_the_verbal_rows_of_all(model):
    text = " ".join(case[0] for case in KINDS) + " Nobody knows why the ferry did not sail."
    [every], [verbal] = model.annotate([text]), model.annotate([text], cues="verbal")
    assert [one.verb for one in verbal] == ["deny", "sail"]
    assert [one.focus for one in verbal] == [one.focus for one in every if one.cue_kind == "verbal"]


@pytest.mark.parametrize("adjective", ["uncontested", "daunting", "unannounced", "unopposed"])
def test_an_adjective_is_not_taken_for_the_verb(model, adjective):
    [[negation]] = model.annotate([f"The move was not {adjective}."])
    assert (negation.verb, negation.focus_text) == ("was", adjective)


@pytest.mark.parametrize(
    ("text", "speaker"),
    [
        ("The ferry did not sail on Monday.", None),
        ("The ferry did not sail on Monday, police said.", "police"),
        ('Mayor Tom Hale spoke on Monday. "We will not raise taxes," he said.', "Tom Hale"),
        ('"Costs are up," the minister said. "Rents are up. Wages are down. We cannot wait."', "the minister"),
        ("Host: Why?\n\nDirector: Costs rose.\n\nWe could not pay the rent.\n\nHost: Thanks.", "Director"),
    ],
)
def test_the_speaker_is_named(model, text, speaker):
    [[negation]] = model.annotate([text])
    assert negation.speaker is None if speaker is None else negation.speaker.endswith(speaker)


def test_what_holds_instead_is_quoted(model):
    [[negation]] = model.annotate(["The rocket did not hit the school but a depot."])
    assert (negation.focus_text, negation.instead) == ("the school", "a depot")
