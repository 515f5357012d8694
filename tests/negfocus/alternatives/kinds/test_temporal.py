import pytest

from tests.negfocus.alternatives.bracketed import alternative


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("[A0 The company] no longer [V sells] [A1* coal].", "The company used to sell coal."),
        ("[A1 The road] [V is] no longer [A2* safe/JJ].", "The road used to be safe."),
        ("[A1 Coins] are no longer [V* accepted].", "Coins used to be accepted."),
        ("[A0 She] can no longer [V* drive].", "She used to be able to drive."),
        ("[A0 The shop] will no longer [V sell] [A1* fur].", "Until now, the shop has sold fur."),
        ("[A0 They] don't [V make] [A1 them] [TMP* any more].", "They used to make them."),
        ("[A1 The ferry] no longer [V runs] [TMP* at night].", "The ferry used to run at night."),
        ("[A0 He] no longer [V trains] [TMP* twice a day].", "He used to train twice a day."),
        ("[A1 It] will no longer [V open] [TMP* on Sundays].", "Until now, it has opened on Sundays."),
        ("[A0 It] will no longer [V sell] [A1 fur] [TMP* from May].", "Until now, it has sold fur."),
        ("[A0 We] have not [V won] [TMP on a Sunday] [TMP* since 2019].", "We last won on a Sunday in 2019."),
        ("[A0 He] will never [V fly] [TMP* again].", "He has flown before."),
        ("[A0 The club] has not [V won] [A1 the cup] [TMP* since 1993].", "The club last won the cup in 1993."),
        ("[A0 The volcano] has not [V erupted] [TMP* in 40 years].", "The volcano last erupted 40 years ago."),
        ("It [V is] not [A2* the first/JJ time that the river has flooded/VBN].", "The river has flooded before."),
    ],
)
def test_what_has_ended_once_held(sentence, expected):
    assert alternative(sentence) == ("temporal", expected)


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("[A0 The senate] has not [TMP* yet] [V voted].", "The senate has yet to vote."),
        ("[A0 We] haven't [V found] [A1* any flaws] [TMP so far/RB].", "We have yet to find any flaws."),
        ("[A1 The date] had not [TMP* yet] been [MNR formally] [V set].", "The date had yet to be formally set."),
    ],
)
def test_not_yet_leaves_the_event_to_come(sentence, expected):
    assert alternative(sentence) == ("temporal", expected)


@pytest.mark.parametrize(
    "sentence",
    [
        "[LOC At home], [A0 the team] has not [V won] [TMP* since 2019].",
        "[A0 The team] has not [V won] [TMP in extra time] [TMP* since 2019].",
        "[A1 The shop] no longer [V opens] [TMP* during the festival].",
    ],
)
def test_a_setting_that_narrows_the_denial_is_not_dropped(sentence):
    assert alternative(sentence)[0] != "temporal"


@pytest.mark.parametrize(
    "sentence",
    [
        "[A0 She] has not [V eaten] [A1* any meat] [TMP since 1993].",
        "[A0 She] did not [V* vote] [CAU since she was ill/JJ].",
        "[A1 She] [V is] no longer [A2* alive/JJ].",
        "[A0 She] can no longer [V* remain] [LOC in office].",
    ],
)
def test_a_first_time_is_not_invented(sentence):
    assert alternative(sentence)[0] != "temporal"
