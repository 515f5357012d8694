import pytest

from tests.negfocus.alternatives.bracketed import alternative


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("[A0 The rocket] did not [V hit] [A1* the school] but a depot.", "The rocket hit a depot."),
        ("[A0 The rocket] did not [V hit] [A1* the school but a depot].", "The rocket hit a depot."),
        ("[A0 The rocket] did not [V hit] [A1* the school] but [A1 a depot].", "The rocket hit a depot."),
        ("[A0 The rocket] did not [V* hit] [A1 the school] [DIS but] [C-A1 a depot].", "The rocket hit a depot."),
        ("[A0 The ferry] will not [V sail] [TMP* on Monday], but on Friday.", "The ferry will sail on Friday."),
        (
            "[A0 Plants] do not [V draw] [A1* carbon from the soil] but from the air.",
            "Plants draw carbon from the air.",
        ),
        ("[A1 The charge] [V is]n't [A2* a tax], it's a fee.", "It's a fee."),
        ("\"[A1 It][V 's] not [A2* a tax]; it's a fee,\" she said.", "It's a fee."),
        ("[A0 The mayor] did not [V* resign] but instead took/VBD leave.", "The mayor took leave."),
        ("[A1 He] was not [V* fired/VBN]; rather, he quit/VBD.", "He quit."),
        ("[A1 The paint] [V is] not [A2* blue/JJ] but green/JJ.", "The paint is green."),
    ],
)
def test_what_holds_instead_is_stated(sentence, expected):
    assert alternative(sentence) == ("contrast", expected)


@pytest.mark.parametrize(
    "sentence",
    [
        "[A0 The rocket] did not [V hit] [A1* the school], but the pupils were sent/VBN home.",
        "[A0 The rocket] did not [V hit] [A1* the school], but it hit/VBD no depot either.",
        "[A0 The rocket] did not [V hit] [A1* the school], but pupils who were there fled/VBD.",
    ],
)
def test_another_clause_after_but_is_no_contrast(sentence):
    assert alternative(sentence)[0] != "contrast"
