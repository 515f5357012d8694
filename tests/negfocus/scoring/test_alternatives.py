import json

import pytest

from negfocus.errors import NegfocusError
from negfocus.scoring.alternatives import score_alternatives

INSTANCES = [
    ("The mill wo n't close until June .", "close", "n't", "The mill will close until June."),
    ("Cats -LRB- pets -RRB- do not swim .", "swim", "not", "Otters dive."),
]


def write(folder, name, lines):
    (folder / name).write_text("".join(f"{line}\n" for line in lines))
    return str(folder / name)


def write_gold(folder, instances=INSTANCES):
    keys = ("sentence", "verb", "neg_cue", "affirmative interpretation")
    return write(folder, "gold.jsonl", [json.dumps(dict(zip(keys, row, strict=True))) for row in instances])


def test_a_null_scores_nothing_and_is_left_out_of_the_covered_figures(tmp_path):
    scores = score_alternatives(write_gold(tmp_path), None, write(tmp_path, "ours.txt", [INSTANCES[0][3], ""]))
    assert (scores["instances"], scores["with_alternative"], scores["coverage"]) == (2, 1, 50.0)
    assert scores["all"]["alternatives"] == {"bleu2": 50.0, "chrf": 50.0, "meteor": 49.9}
    assert scores["covered"]["alternatives"] == {"bleu2": 100.0, "chrf": 100.0, "meteor": 99.8}
    assert json.loads(json.dumps(scores)) == scores


def test_the_baselines_are_plain_sentences(tmp_path):
    scores = score_alternatives(write_gold(tmp_path), None, write(tmp_path, "ours.txt", ["Something.", ""]))
    assert scores["covered"]["cue_deleted"]["bleu2"] == 100.0
    assert scores["covered"]["sentence"]["bleu2"] == round(100 * (5 / 6 * 3 / 5) ** 0.5, 1)


def test_the_cue_nearest_the_verb_is_the_one_deleted(tmp_path):
    gold = write_gold(tmp_path, [("It is not big and does not fly .", "fly", "not", "It is not big and does fly.")])
    scores = score_alternatives(gold, None, write(tmp_path, "ours.txt", [""]))
    assert scores["all"]["cue_deleted"]["chrf"] == 100.0
    assert scores["covered"] is None


def test_the_model_is_scored_on_the_verb_that_the_instance_names(tmp_path, model):
    sentence = "The bridge is not safe , and the company no longer sells coal ."
    instances = [
        (sentence, "sells", "no", "The company used to sell coal."),
        ("He left the bill unpaid .", "unpaid", "un", "He left."),
    ]
    scores = score_alternatives(write_gold(tmp_path, instances), model)
    assert scores["kinds"] == {"temporal": 1, "not found": 1}
    assert scores["covered"]["alternatives"]["bleu2"] == 100.0


@pytest.mark.parametrize("lines", [["One."], ["One.", "Two.", "Three."]])
def test_predictions_must_line_up(tmp_path, lines):
    with pytest.raises(NegfocusError, match=rf"ours.txt has {len(lines)} lines, but .*gold.jsonl has 2 instances"):
        score_alternatives(write_gold(tmp_path), None, write(tmp_path, "ours.txt", lines))


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([], "is empty"),
        (['{"sentence": "No."}'], "line 1: verb: Field required"),
        (["", "text"], "line 2: Invalid JSON"),
    ],
)
def test_a_bad_gold_file_is_named(tmp_path, lines, message):
    with pytest.raises(NegfocusError, match=message):
        score_alternatives(write(tmp_path, "gold.jsonl", lines), None, write(tmp_path, "ours.txt", []))
