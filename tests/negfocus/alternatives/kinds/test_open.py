import pytest

from tests.negfocus.alternatives.bracketed import alternative, refusal


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("[A0 The firm] didn't [V disclose] [A1* the price].", "The firm disclosed something, but not the price."),
        ("[A0 The union] does not [V represent] [A1* teachers].", "The union represents someone, but not teachers."),
        ("[A0 The couple] do not [V live] [LOC* in Leeds].", "The couple live somewhere, but not in Leeds."),
        (
            "[A1 The land] does not [V belong] [A2* to the farmer].",
            "The land belongs to someone, but not to the farmer.",
        ),
        ("[A0* The teachers] do not [V set] [A1 the exam].", "Someone sets the exam, but not the teachers."),
    ],
)
def test_the_focus_is_left_open(sentence, expected):
    assert alternative(sentence) == ("open", expected)


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        ("[A1 They] [V are] not [A2* identical/JJ].", "empty template"),
        ("[A0 She] did not [V leak] [A1* the letter].", "empty template"),
        ("[A0 The firm] didn't [V disclose] [A1* any prices].", "no exception"),
        ("[A0 The driver] did not [V* survive].", "event itself"),
    ],
)
def test_an_empty_or_unsupported_template_is_null(sentence, reason):
    assert reason in refusal(sentence)
