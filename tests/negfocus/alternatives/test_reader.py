import pytest

from tests.negfocus.alternatives.bracketed import alternative, refusal


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("[DIS However], [A0 she] did not [V pay] up/RP [TMP* on time], he said.", "She paid up, but not on time."),
        (
            "[TMP In May], [A1 the road] [V was] not [A2* safe/JJ] [CAU because it rained/VBD].",
            "In May, the road was unsafe.",
        ),
        ("[ADV If it rains/VBZ], [A1 the road] won't [V be] [A2* safe/JJ].", "If it rains, the road will be unsafe."),
        ('He said [A1 the road] [V was] "not [A2* safe/JJ]".', "The road was unsafe."),
        ("[A1 The “new/JJ” road] [V is] not [A2* safe/JJ].", "The new road is unsafe."),
        ("'[A1 The workers'/POS hut] [V is] not [A2* safe/JJ],' he said.", "The workers' hut is unsafe."),
        ("[A1 The workers' hut] [V is] not [A2* safe/JJ].", "The workers' hut is unsafe."),
        ("[A1 The road (the A9]) [V is] not [A2* safe/JJ].", "The road (the A9) is unsafe."),
        ("[A1 The mayor, Ana Ruiz], [V was] not [A2* available/JJ].", "The mayor, Ana Ruiz, was unavailable."),
    ],
)
def test_the_clause_is_lifted_out_of_its_sentence(sentence, expected):
    assert alternative(sentence)[1] == expected


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        ("[A0 She] did not [V pay] [A1 the] [TMP* on time].", "cut short"),
        ("[A0 She] did not [V pay] the men who left/VBD [TMP* on time].", "gap"),
        ("Didn't [A0 she] [V pay] [TMP* on time]?", "question"),
        ("[A0 We] don't [TMP* often] [V get] [A1 a look at].", "no object"),
        ("We saw/VBD [A1 the plan], [R-A1 which] [A0 he] did not [V read] [MNR* carefully].", "outside"),
        ("[A0 She] can't [V* drink] and drive/VB.", "together"),
    ],
)
def test_roles_that_do_not_fit_together_are_refused(sentence, reason):
    assert reason in refusal(sentence)
