import pytest

from negfocus.alternatives import find_alternative
from negfocus.alternatives.judge import Judge, template_judge
from negfocus.negation import Proposal
from tests.negfocus.alternatives.bracketed import analysis

RATES = analysis("The bank said [A0 rates] won't [V fall] [TMP* until wages drop/VBP].")


def judge(threshold=0.8, **weights):
    return Judge({"": (0, 0), **{f"source:{name}": pair for name, pair in weights.items()}}, threshold)


def test_the_confidence_is_the_judges_probability():
    found = find_alternative(RATES, (), judge(exception=(2, 0), only=(-1, 5)))
    assert (found.text, found.kind) == ("Rates will fall, but not until wages drop.", "restricted")
    assert found.confidence == pytest.approx(0.881, abs=0.001)
    assert [round(one.right, 2) for one in found.proposals] == [0.88, 0.27]


def test_an_informative_proposal_beats_a_surer_restatement():
    found = find_alternative(RATES, (), judge(exception=(5, -3), only=(2, 3)))
    assert found.text == "Rates will fall only once wages drop."


def test_in_doubt_the_judge_abstains_and_still_lists_the_proposals():
    found = find_alternative(RATES, (), judge(exception=(1, 5), only=(1, 5)))
    assert (found.text, found.kind, found.confidence, len(found.proposals)) == (None, None, None, 2)


def test_a_proposer_that_the_judge_never_met_is_not_heard():
    assert find_alternative(RATES, (), judge(threshold=0.1)).text is None


def test_no_score_lets_a_denied_act_through():
    denial = analysis("[A0 He] did not [V kill] [A1 his wife] [MNR* with a knife].")
    found = find_alternative(denial, (), judge(restricted=(9, 9)))
    assert (found.text, found.proposals) == (None, ())


def test_a_model_without_a_judge_has_its_templates_judged_all_the_same():
    found = find_alternative(analysis("[A0 The company] no longer [V* sells] [A1 coal]."))
    assert found.text == "The company used to sell coal." and found.confidence > 0.8
    assert not template_judge().knows(Proposal("It sold.", "open", ("tagger",), ""))


def test_a_plain_proposal_needs_only_even_odds_and_keeps_its_true_confidence():
    found = find_alternative(analysis("[A0 Rates] won't [V fall] [TMP* until May]."), (), judge(exception=(0.5, 3)))
    assert (found.text, round(found.confidence, 2)) == ("Rates will fall, but not until May.", 0.62)
