import pytest

from tests.negfocus.alternatives.bracketed import alternative, refusal


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("[A0 Tenants] can't [V afford] [A1* the rent].", "Tenants are unable to afford the rent."),
        ("[A0 The pilot] could not [V* land], he said.", "The pilot was unable to land."),
        (
            "[A1 Officials] could not be [V reached] [PRP* for comment].",
            "Officials were impossible to reach for comment.",
        ),
        ("[A1 The ruling] cannot be [V* appealed].", "The ruling is impossible to appeal."),
        ("[A0 They] don't [V have] [A1* to pay/VB].", "It is unnecessary for them to pay."),
        ("[A0 Members] need/MD not [V* register].", "It is unnecessary for members to register."),
        ("[A0 We] should not [V* panic].", "We should avoid panicking."),
    ],
)
def test_a_denied_modal_gives_its_opposite(sentence, expected):
    assert alternative(sentence) == ("antonym", expected)


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        ("[A0 Staff] may not [V use] [A1* the lift].", "may not"),
        ("[A0 Staff] must not [V use] [A1* the lift].", "must not"),
        ("[A0 I] couldn't [V* swim] [ADV if I tried/VBD].", "event itself"),
        ("[A0 I] can't [V* wait].", "idiom"),
    ],
)
def test_an_ambiguous_modal_gives_nothing(sentence, reason):
    assert reason in refusal(sentence)
