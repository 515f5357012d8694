from dataclasses import replace

import pytest

from negfocus.alternatives.proposing import propose
from negfocus.model.analysis import Pointed
from negfocus.spans import Span
from negfocus.text.passages import NEXT, OWN, Mention, passage_of
from tests.negfocus.alternatives.bracketed import analysis


def pointing(bracketed, following, instead, speaker=None, probability=0.9):
    one = analysis(bracketed)
    passage = passage_of(one.sentence, "", following)

    def pointed(words):
        place = NEXT if words in following and words != speaker else OWN
        start = passage.sentences[place].index(words)
        return Pointed(Mention(place, Span(start, start + len(words))), probability, True)

    one = replace(one, passage=passage, instead=pointed(instead), speaker=speaker and pointed(speaker))
    return {source: proposal.text for proposal in propose(one, [])[0] for source in proposal.sources}


def test_the_clause_that_holds_instead_is_lifted_out():
    found = pointing("[A0 Lee] did not [V* resign].", "Instead, she took leave, which ends in May.", "took leave")
    assert set(found.values()) == {"She took leave."} and {"clause", "clause-marked"} <= found.keys()


@pytest.mark.parametrize(
    ("following", "expected"),
    [
        ("They're cutting hours.", "The mills are cutting hours."),
        ("They've been cutting hours.", "The mills have been cutting hours."),
        ("It is cutting hours.", None),
        ("They'd cut hours.", None),
    ],
)
def test_a_pronoun_that_agrees_gives_way_to_the_subject(following, expected):
    assert pointing("[A0 The mills] are not [V* closing/VBG].", following, "hours").get("clause-named") == expected


def test_a_question_that_holds_instead_is_no_clause_of_its_own():
    found = pointing("[A1 The issue] [V is] not [A2* the cost] but what we lose/VBP.", "", "what we lose")
    assert found["swap"] == "The issue is what we lose." and "clause" not in found


def test_a_list_is_not_cut_at_its_last_comma():
    found = pointing("[A0 We] do not [V want] [A1* money].", "We want roads, schools, and clinics.", "roads")
    assert found["clause"] == "We want roads, schools, and clinics."


def test_a_phrase_after_but_takes_the_place_of_the_focus_though_it_holds_a_verb():
    found = pointing("[A1 The cost] [V is] not [A2* the fare] but the time we lose/VBP.", "", "the time")
    assert set(found.values()) == {"The cost is the time we lose."}


@pytest.mark.parametrize(
    "following",
    ["The others do.", "Because the others left.", "The others met Dr.", "The others left. Then it rained."],
)
def test_what_is_no_whole_sentence_is_not_lifted_out(following):
    assert pointing("[A0 We] do not [V* vote].", following, "others") == {}


@pytest.mark.parametrize(
    ("following", "expected"),
    [
        ("“We are staying,” she said.", "We are staying."),
        ("“We are staying,” Ruiz said.", "“We are staying,” Ruiz said."),
    ],
)
def test_another_speakers_words_stay_theirs(following, expected):
    found = pointing("[A0 We] are not [V* leaving/VBG], Lee said.", following, "staying", "Lee")
    assert found["clause"] == expected


def test_a_sentence_that_merely_goes_on_is_not_proposed():
    assert pointing("[A0 Lee] did not [V* resign].", "The board met.", "met", probability=0.03) == {}
