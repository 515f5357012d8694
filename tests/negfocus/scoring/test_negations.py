from dataclasses import replace

import pytest

from negfocus.corpora import PACKAGED
from negfocus.corpora.examples import Example, Frame
from negfocus.corpora.labels import read_labels
from negfocus.negation import Role
from negfocus.scoring.negations import Scorer, score_model
from negfocus.spans import Span

TEXT = "The museum will not open until June."
CUE, VERB, TIME = Span(16, 19), Span(20, 24), Span(25, 35)


@pytest.fixture
def found(model):
    [[negation]] = model.annotate([TEXT])
    return replace(negation, focus_confidence=0.75)


def test_each_measure_counts_its_own_errors(found):
    roles = (Role("ARGM-MOD", Span(11, 15)), Role("ARGM-TMP", Span(25, 36)))  # the full stop does not matter
    missed = Frame(Span(4, 10), CUE, focus=Span(4, 10))
    scorer = Scorer()
    scorer.add(Example(TEXT, (Frame(VERB, CUE, roles, (Span(20, 35),), TIME, "question"), missed), (CUE,)), [found])
    assert scorer.scores() == {
        "negations": 2,
        "detection_f1": 66.7,
        "roles_f1": 80.0,
        "scope_token_f1": 66.7,
        "mood_accuracy": 0.0,
        "focus_end_to_end": 50.0,
        "calibration_error": 0.25,
    }
    assert [row["threshold"] for row in scorer.coverage()] == [0.0, 0.5, 0.6, 0.7]


def test_an_extra_verb_is_wrong_only_where_the_labels_settle_its_cue(found):
    assert Scorer().add(Example(TEXT, (), (CUE,)), [found]) == [False]
    assert Scorer().add(Example(TEXT, ()), [found]) == [None]


def test_the_shipped_model_holds_its_scores_on_the_packaged_held_out_data(model):
    scores = score_model(model.annotator, list(read_labels(str(PACKAGED / "written-held-out.jsonl.gz")))).scores()
    floors = {"detection_f1": 97, "roles_f1": 86, "scope_token_f1": 95, "mood_accuracy": 95, "focus_end_to_end": 78}
    assert {name: scores[name] for name, floor in floors.items() if scores[name] < floor} == {}


def test_the_shipped_model_holds_its_scores_on_real_news(model, corpora):
    scores = score_model(model.annotator, list(read_labels(str(corpora / "focus/news-dev.jsonl.gz")))).scores()
    floors = {"detection_f1": 96, "roles_f1": 86, "scope_token_f1": 93, "mood_accuracy": 95, "focus_end_to_end": 72}
    assert {name: scores[name] for name, floor in floors.items() if scores[name] < floor} == {}
