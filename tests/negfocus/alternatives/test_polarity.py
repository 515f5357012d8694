import pytest

from tests.negfocus.alternatives.bracketed import alternative, refusal


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("[A0 We] won't [V hire] [A1 anyone] [TMP* until June].", "We will hire someone, but not until June."),
        (
            "[A0 We] did not [ADV even] [V get] [A1 any mail] [TMP* until June].",
            "We got some mail, but not until June.",
        ),
        ("[A1 The road] [V is] not [A2* safe/JJ] [EXT at all].", "The road is unsafe."),
        ("[A1 The road] [V is] [ADV probably] not [A2* safe/JJ].", "The road is probably unsafe."),
    ],
)
def test_words_that_need_the_negation_change_or_go(sentence, expected):
    assert alternative(sentence)[1] == expected


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        ("[A0 We] don't [V have] [A1* no money].", "second negation"),
        ("[A0 She] did not [ADV just] [V accept] [A1* the offer].", "adds to"),
        ("[A0 He] did not [V lift] [A1* a finger].", "idiom"),
    ],
)
def test_a_negation_that_is_not_a_plain_denial_is_refused(sentence, reason):
    assert reason in refusal(sentence)
