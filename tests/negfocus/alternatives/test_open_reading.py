import pytest

from negfocus.alternatives import find_alternative
from tests.negfocus.alternatives.bracketed import analysis


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("[A0 The firm] didn't [V disclose] [A1* the price].", "The firm disclosed [something], but not the price."),
        ("[A0 He] never [V bid/VBD] [MNR* impulsively].", "He bid [in some way], but not impulsively."),
        ("[A0 They] won't [V lend] [A2* to farmers].", "They will lend to [someone], but not to farmers."),
        ("[A0* The teacher] does not [V set] [A1 the exam].", "[Someone] sets the exam, but not the teacher."),
        ("[A0* The teachers] are not [V paying/VBG].", "[Someone] is paying, but not the teachers."),
        ("[A0 We] don't [V have] [A1 any jobs] [TMP* now].", "We have some jobs [at some time], but not now."),
        ("[A0 The driver] did not [V* survive].", None),
    ],
)
def test_the_focus_is_left_open_in_brackets(sentence, expected):
    assert find_alternative(analysis(sentence)).open_reading == expected


def test_only_a_statement_has_one():
    assert find_alternative(analysis("Did [A0 it] not [V sell] [A1* coal]?", "question")).open_reading is None
