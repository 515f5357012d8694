import pytest

from tests.negfocus.alternatives.bracketed import alternative


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("[A0 He] didn't [V know] [A1* that the shop had moved/VBN].", "The shop had moved."),
        ("[A0 Police] did not [V say] [A1* why the road was closed/VBN].", "The road was closed."),
        ("[A0 The board] should not have [V* approved/VBN] [A1 the loan].", "The board approved the loan."),
        ("[A0 Rain] did not [V* stop] [A1 them] [A2 from queuing/VBG].", "They queued."),
        ("[A1 The fire] was not [V caused/VBN] [A0* by frost].", "The fire was caused by something other than frost."),
        ("[A1 Money] [V was]n't [A2* the issue].", "The issue was something other than money."),
        ("[A0 Lee] did not [V* respond] [A1 to a request for comment].", "Lee was contacted for comment."),
        ("[A0 Police] would not [V say] [A1* whether he left/VBD].", "Police were asked whether he left."),
        ("[A1 He] could not be [V* reached/VBN] [PRP for comment].", "An attempt was made to reach him for comment."),
    ],
)
def test_what_is_taken_for_granted_is_proposed(sentence, expected):
    assert alternative(sentence) == ("open", expected)


@pytest.mark.parametrize(
    "sentence",
    [
        "[A0 The firm] didn't [V disclose] [A1* the price].",
        "[A0 Police] did not [V say] [A1* that the road was closed/VBN].",
        "[A0 Police] did not [V say] [A1* whether the road was closed/VBN].",
        "[A1 That] [V is] not [A2* how we see/VBP it].",
        "[A0 The driver] did not [V* survive].",
    ],
)
def test_a_bare_denial_takes_nothing_for_granted(sentence):
    assert alternative(sentence) == (None, None)
