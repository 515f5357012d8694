import json
import re

import pytest
from typer.testing import CliRunner

from negfocus.corpora import PACKAGED
from negfocus.corpora.lines import read_records
from negfocus.errors import NegfocusError
from negfocus.scoring.negations import MEASURES
from negfocus_flows.cli import app
from tests.columns import cd_sco, pb_foc

SHOP = "[A0 Gray] [AM-MOD wo] [AM-NEG n't] [V open] [A1 the shop] [AM-TMP !until !June] ."
RAIN = "It did [AM-NEG !not] [V rain] ."


def printed(*arguments):
    result = CliRunner().invoke(app, ["evaluate", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def scores(*arguments):
    return json.loads(printed(*arguments, "--json"))


@pytest.fixture
def labels(tmp_path):
    lines = [line for _, line in read_records(str(PACKAGED / "written-held-out.jsonl.gz"))]
    (tmp_path / "labels").write_text("\n".join(lines[:40]), encoding="utf-8")
    return tmp_path / "labels"


def test_a_models_scopes_score_the_same_from_the_file_that_it_writes(tmp_path):
    gold = cd_sco(tmp_path / "gold", ("Yes .",), ("He did not answer .", ("not", "He did answer", "answer")))
    direct = scores("scope", gold, "--out", tmp_path / "own.gz")
    assert direct == scores("scope", gold, "--predictions", tmp_path / "own.gz")
    assert re.search(r"scope tokens +3 +3 +3 +0 +0 +100.00", printed("scope", gold))


@pytest.mark.parametrize("ids", [False, True])
def test_pb_foc_is_recognised_and_the_verb_is_marked_on_its_cue(tmp_path, ids):
    gold = pb_foc(tmp_path / "gold", SHOP, RAIN, ids=ids)
    assert scores("focus", gold, "--out", tmp_path / "own")["systems"][0]["f1"] == 100
    assert (tmp_path / "own").read_text().split() == (tmp_path / "gold").read_text().split()


def test_labels_are_scored_end_to_end_and_the_analysis_agrees(labels):
    plain, analysed = scores("focus", labels), scores("focus", labels, "--analysis")
    assert list(plain)[:6] == ["negations", *MEASURES[:5]] and {"calibration_error", "by_confidence"} < set(plain)
    assert analysed.items() >= plain.items()
    assert analysed["systems"][0]["accuracy"] == pytest.approx(plain["focus_end_to_end"], abs=0.06)


def test_predictions_for_labels_are_a_pb_foc_file(tmp_path, labels):
    own = tmp_path / "own"
    [direct] = scores("focus", labels, "--given-roles", "--out", own)["systems"]
    assert scores("focus", labels, "--predictions", own)["systems"] == [direct | {"name": str(own)}]
    assert scores("focus", own)["systems"][0]["accuracy"] == 100


def test_the_analysis_prints_a_sentence_as_text(tmp_path):
    target = "[A0 !\x1b[2J] [AM-MOD may] [AM-NEG not] [V sell] [A1 [/b]old :smile:] ."
    gold = pb_foc(tmp_path / "gold", target)
    own = pb_foc(tmp_path / "own", target.replace("!", "").replace("not", "!not"))
    shown = printed("focus", gold, "--predictions", own, "--predictions", gold, "--analysis")
    assert r"\x1b[2J may not sell [/b]old :smile: ." in shown
    assert re.search(r"complex verb +1\n", shown)
    assert "\x1b" not in shown


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("focus gold --out gold", "would overwrite the labels"),
        ("focus gold --predictions gold --out own", "--out is for a model's predictions"),
        ("scope gold --predictions gold --model shipped", "--model is for a model's predictions"),
        ("focus gold --out gold/own", "gold/own cannot be written"),
        ("focus gold --format labels", "gold, line 1: Invalid JSON"),
        ("focus empty", "holds no labelled sentence"),
        ("scope empty", "empty is empty"),
        ("scope absent", "absent does not exist"),
        ("scope gold", "gold, line 5: expected seven columns"),
    ],
)
def test_a_mistake_is_named(tmp_path, monkeypatch, arguments, message):
    pb_foc(tmp_path / "gold", RAIN)
    (tmp_path / "empty").touch()
    monkeypatch.chdir(tmp_path)
    with pytest.raises(NegfocusError, match=message):
        printed(*arguments.split())
