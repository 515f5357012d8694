import pytest

from tests.negfocus.alternatives.bracketed import alternative


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("[A1 The bridge] [V is]n't [A2* safe/JJ].", "The bridge is unsafe."),
        ("[A1 The fee] [V is] not [A2* illegal/JJ].", "The fee is legal."),
        ("It [V was] not [TMP immediately] [A2* clear/JJ] [A1 who fired/VBD].", "It was initially unclear who fired."),
        ("[A1 The cause] is not [TMP* yet] [V known].", "The cause is still unknown."),
        ("[A1 The water] may not [V be] [A2* safe/JJ] [ADV either].", "The water may be unsafe."),
    ],
)
def test_a_quality_gives_its_opposite(sentence, expected):
    assert alternative(sentence) == ("antonym", expected)


@pytest.mark.parametrize(
    "sentence",
    [
        "[A1 The water] [V is] not [A2* hot/JJ].",
        "[A1 The job] [V is] not [A2* easy/JJ].",
        "[A1 The singer] [V is] not [A2* famous/JJ].",
        "[A1 This] [V is] not [A2* a legal/JJ document].",
        "[A1 The door] was not [V* locked].",
        "[A1 The plan] [V was] never [A2* popular/JJ].",
        "[A1 He] is not [V known] [A2* for long/JJ speeches].",
        "[A1 The story] cannot [V be] [A2* true/JJ].",
        "[A1 All bridges] [V are] not [A2* safe/JJ].",
        "[A1 The bridge] [V is] not [A2* safe/JJ or useful/JJ].",
    ],
)
def test_a_contrary_or_a_false_friend_is_not_an_antonym(sentence):
    assert alternative(sentence)[0] != "antonym"
