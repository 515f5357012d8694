import pytest

from negfocus.alternatives.proposing import propose
from tests.negfocus.alternatives.bracketed import alternative, analysis


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (
            "[A0 The agency] did not [V pay] [A1 the workers] [TMP* on time].",
            "The agency paid the workers, but not on time.",
        ),
        ("[A1 The rules] were not [V applied] [MNR* evenly].", "The rules were applied, but not evenly."),
        ("[A0 We] won't [V sign] [TMP* before Friday].", "We will sign, but not before Friday."),
    ],
)
def test_a_limiting_focus_leaves_the_event(sentence, expected):
    assert alternative(sentence) == ("restricted", expected)


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("[A1 Rates] won't [V* fall] [ADV unless wages drop/VBP].", "Rates will fall only if wages drop."),
        ("[ADV Unless wages drop/VBP], [A1* rates] won't [V fall].", "Rates will fall only if wages drop."),
        (
            "[A0 Visitors] cannot [V enter] [A1* the site] [MNR without a permit].",
            "Visitors can enter the site only with a permit.",
        ),
        ("[A0 She] can't [V read] [A1 it] [MNR* without crying/VBG].", "She can read it, but not without crying."),
        ("[A1 The plant] won’t [V* reopen] [TMP until March].", "The plant will reopen, but not until March."),
        ("[A0 The firm] did not [V raise] [A1* prices until April].", "The firm raised prices, but not until April."),
        ("[A0 The bus] did not [V* come] [ADV on time].", "The bus came, but not on time."),
        ("It [V was]n't [TMP* until 2010] [A1 that the rule changed/VBD].", "The rule changed, but not until 2010."),
        ("[A0 Lungs] do not [MNR* fully] [V develop] [TMP until birth].", "Lungs fully develop, but not until birth."),
        ("[A0 Clinics] do not [V operate] [ADV* except in emergencies].", "Clinics operate only in emergencies."),
        ("[A0 We] won't [V sell] [A1* it], except under/IN duress.", "We will sell it only under duress."),
        ("[A1 The job] [V is] not [A2* without risks].", "The job comes with risks."),
    ],
)
def test_an_exception_decides_whatever_the_focus(sentence, expected):
    assert alternative(sentence) == ("restricted", expected)


@pytest.mark.parametrize(
    "sentence",
    [
        "[A0 The firm] did not [V call] [TMP* on Monday].",
        "[A0 The firm] is not [V doing/VBG] [MNR* well/RB].",
        "[A0 The firm] did not [TMP* immediately] [V call].",
        "[A0 The firm] did not [V call] [TMP* after midnight].",
        "[A0 The firm] did not [V call] [A1* anyone except the mayor].",
        "[A0 The firm] has not [V won/VBN] [A1 any case] [LOC* in the courts].",
        "[A0 The firm] may not [V pay] [A1 us] [MNR* promptly].",
        "[A0 The firm] must not [V pay] [A1 us] [MNR* in public].",
        "[A0 The firm] did not [V help] [A1 us] [MNR* in any way].",
    ],
)
def test_a_modifier_that_implies_no_event_is_passed_over(sentence):
    assert alternative(sentence)[0] != "restricted"


@pytest.mark.parametrize(
    ("time", "expected"),
    [("they pay/VBP", ["We will talk only once they pay."]), ("May, when they pay/VBP", [])],
)
def test_only_a_clause_can_follow_only_once(time, expected):
    proposals, _ = propose(analysis(f"[A0 We] will not [V talk] [TMP* until {time}]."), [])
    assert [one.text for one in proposals if "only" in one.sources] == expected
