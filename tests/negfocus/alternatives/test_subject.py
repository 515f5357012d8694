import pytest

from tests.negfocus.alternatives.bracketed import alternative, refusal


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (
            "Police fined/VBD [A0 drivers] [R-A0 who] did not [V stop] [TMP* in time].",
            "Drivers stopped, but not in time.",
        ),
        ("We help/VBP [A0 people] [R-A0 who] don't [V have] [A1* a home].", "Some people lack a home."),
        ("[A1 The bridge], [R-A1 which] [V is] not [A2* safe/JJ], stays/VBZ shut/JJ.", "The bridge is unsafe."),
        ("[A0 She] came/VBD but did not [V accept] [A1* the prize].", "She rejected the prize."),
    ],
)
def test_a_relative_clause_speaks_only_of_its_antecedent(sentence, expected):
    assert alternative(sentence)[1] == expected


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        ("We help/VBP [A0 those] [R-A0 who] work/VBP and don't [V have] [A1* a home].", "narrows down"),
        ("[A0 Anyone] [R-A0 who] does not [V pay] [TMP* on time] is fined/VBN.", "narrows down"),
        ("They fear/VBP that [A1 the bridge] [V is] not [A2* safe/JJ].", "feared"),
        ("It does not mean/VB [A1 the bridge] [V is] not [A2* safe/JJ].", "not stated"),
        ("The mayor's/POS [A1 bridge] [V is] not [A2* safe/JJ].", "cut short"),
        ("Did not [V pay] [TMP* on time].", "no subject"),
    ],
)
def test_a_clause_that_states_nothing_of_its_subject_is_refused(sentence, reason):
    assert reason in refusal(sentence)
