import pytest

from negfocus.alternatives import find_alternative
from tests.negfocus.alternatives.bracketed import alternative, analysis, refusal


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("[A1 The bridge], [R-A1 which] [V is] not [A2* safe/JJ], stays/VBZ shut/JJ.", "The bridge is unsafe."),
        ("[A0 She] came/VBD but did not [V accept] [A1* all prizes].", "She accepted some prizes."),
    ],
)
def test_a_subject_is_found_across_a_comma_or_another_verb(sentence, expected):
    assert alternative(sentence)[1] == expected


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        ("We help/VBP [A0 those] [R-A0 who] work/VBP and don't [V have] [A1* a home].", "narrows down"),
        ("We saw/VBD [A1 roads] [R-A1 that] [V were] not [A2* safe/JJ].", "narrows down"),
        ("[A0 Anyone] [R-A0 who] does not [V pay] [TMP* on time] is fined/VBN.", "narrows down"),
        ("They fear/VBP that [A1 the bridge] [V is] not [A2* safe/JJ].", "feared"),
        ("It does not mean/VB [A1 the bridge] [V is] not [A2* safe/JJ].", "not stated"),
        ("The mayor's/POS [A1 bridge] [V is] not [A2* safe/JJ].", "cut short"),
        ("It is not that [A1 the bridge] [V is] not [A2* safe/JJ].", "not stated"),
        ("Did not [V pay] [TMP* on time].", "no subject"),
    ],
)
def test_a_clause_that_states_nothing_of_its_subject_is_refused(sentence, reason):
    assert reason in refusal(sentence)


@pytest.mark.parametrize(("verb", "expected"), [("claim", None), ("know", "The bridge is unsafe.")])
def test_a_clause_under_another_negation_stands_only_if_its_verb_takes_it_for_granted(verb, expected):
    inner = analysis(f"They do not {verb} for a fact that [A1 the bridge] [V is] not [A2* safe/JJ].")
    outer = analysis(f"[A0 They] do not [V {verb}] for a fact [A1* that the bridge is not safe/JJ].")
    assert next((one.text for one in find_alternative(inner, [outer]).proposals), None) == expected


@pytest.mark.parametrize(
    "sentence",
    [
        "[A1 We] [V are] not [A2* the same/JJ as we were].",
        "[A0* All of these efforts] did not [V persuade] [A1 the board].",
        "[A1 We] [V are] not [A2 ready/JJ] [PRP* to sign/VB].",
    ],
)
def test_nothing_is_weakened_or_restricted_that_the_sentence_denies_whole(sentence):
    kind, text = alternative(sentence)
    assert kind not in ("scalar", "restricted") and "different" not in (text or "")
