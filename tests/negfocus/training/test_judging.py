import json
import random
import shutil

import pytest

import negfocus
from negfocus.alternatives.judge import JUDGE, Judge
from negfocus.corpora.labels import read_labels
from negfocus.model.files import SHIPPED
from negfocus.negation import Proposal
from negfocus.training.judging import Case, fit_judge, new_judge
from negfocus.training.promotion import objection

TEXT = "The company no longer sells coal."
LENIENT = Judge({"": (0, 0), "source:ended": (1, 2)}, 0.8)


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SHIPPED, tmp_path / "model")


def test_a_new_judge_is_calibrated_and_gives_only_what_is_mostly_right():
    rng, rates = random.Random(0), {"good": 0.97, "fair": 0.75, "poor": 0.3}
    proposals = {name: Proposal(name, "scalar", (name,), "") for name in rates}
    cases = [
        Case((str(i), 0), proposals[name], {name: 1.0}, float(rng.random() < rates[name]), name == "fair")
        for i, name in enumerate(list(rates) * 400)
    ]
    judge = new_judge(cases)
    scored = {name: judge.score(proposal, {name: 1.0}) for name, proposal in proposals.items()}
    assert {name: one.right for name, one in scored.items()} == pytest.approx(rates, abs=0.05)
    assert scored["fair"].informative > 0.9 > 0.1 > scored["good"].informative
    assert scored["fair"].right < judge.threshold < scored["good"].right


def test_a_users_verdict_corrects_the_judge(folder, tmp_path):
    verdict = {"verb": [22, 27], "text": "The company used to sell coal.", "supported": False}
    line = {"text": TEXT, "verdicts": [verdict | {"natural": True, "informative": True}]}
    (tmp_path / "mine.jsonl").write_text(json.dumps(line))
    [own] = read_labels(str(tmp_path / "mine.jsonl"))
    assert own.frames == own.settled_cues == ()  # so the network does not learn that the cue negates nothing

    fit_judge(folder, {}, [], LENIENT)
    before = negfocus.load(folder)
    fit_judge(folder, {}, [own], LENIENT)
    after = negfocus.load(folder)
    assert before.annotate([TEXT])[0][0].affirmative == verdict["text"]
    assert after.annotate([TEXT])[0][0].affirmative is None
    assert before.version != after.version


def test_too_few_verdicts_make_no_judge(folder):
    assert fit_judge(folder, {}, [], None) is None


def test_a_damaged_judge_is_refused(folder):
    fit_judge(folder, {}, [], LENIENT)
    (folder / JUDGE).write_bytes(Judge(LENIENT.weights, 0).to_json())
    with pytest.raises(negfocus.NegfocusError, match="damaged"):
        negfocus.load(folder)


def test_a_better_focus_does_not_make_up_for_worse_alternatives():
    current = {"focus_end_to_end": 60, "alternative_f1": 40}
    assert "alternatives" in objection({"focus_end_to_end": 70, "alternative_f1": 35}, current)
    assert objection({"focus_end_to_end": 70, "alternative_f1": 39}, current) is None
