import gzip
import json
import os
import random
import signal

import pytest

import negfocus
from negfocus.corpora import PACKAGED
from negfocus.errors import NegfocusError
from negfocus.model.labels import can_be_focus
from negfocus_storage.registry import Registry
from tests.running import articles, eventually, run, started
from tests.tiny import save_tiny_encoder

WRITTEN = [json.loads(line) for line in gzip.decompress((PACKAGED / "written-2.jsonl.gz").read_bytes()).splitlines()]


def save(path, sentences):
    path.write_text("".join(json.dumps(sentence) + "\n" for sentence in sentences))
    return str(path)


def recipe(tmp_path, held_out, epochs, extra=""):
    (path := tmp_path / "recipe.toml").write_text(
        f"""
        held_out = ["held"]
        fewest_real = 5
        stages = [{{ epochs = {epochs}, shares = {{}} }}]
        corpora.held.files = ["{save(tmp_path / "held.jsonl", held_out)}"]
        {extra}
        """
    )
    return str(path)


@pytest.fixture
def registry(tmp_path):
    return Registry(str(tmp_path / "models"))


@pytest.fixture
def retrain(api, scheduler, registry, tmp_path):
    from negfocus_flows.retrain import retrain

    places = {"registry": registry.url, "checkpoints": str(tmp_path), "data": str(tmp_path), "scheduler": scheduler}
    return lambda labels, **options: retrain(labels, **places, **options)


def test_corrected_rows_make_a_model_that_is_promoted_and_used(annotate, retrain, registry, tmp_path):
    """The user holds that such sentences deny the subject, which the shipped model does not."""
    (news := tmp_path / "a.jsonl").write_text(articles("spring", 30))
    annotate(news, tmp_path / "out")
    run("negfocus", "data", "export", tmp_path / "out", "--out", tmp_path / "doubtful.jsonl", "--count", 24)
    exported = [json.loads(line) for line in (tmp_path / "doubtful.jsonl").read_text().splitlines()]
    confidences = [sentence["negations"][0]["confidence"] for sentence in exported]
    assert len(exported) == 24 and confidences == sorted(confidences)
    for sentence in exported:
        assert sentence["negations"][0]["focus"] != 0
        sentence["negations"][0]["focus"] = 0

    path = recipe(
        tmp_path, exported[:8], 25, "settings = { encoder_rate = 3e-5, head_rate = 1e-3, batch_pieces = 200 }"
    )
    summary = retrain(save(tmp_path / "mine.jsonl", exported[8:16]), recipe=path)
    [record] = registry.records()
    assert "and promoted." in summary and registry.current() == record["version"]
    assert (record["compared_with"]["scores"]["focus_end_to_end"], record["scores"]["focus_end_to_end"]) == (0, 100)
    assert str(tmp_path / "mine.jsonl") in record["data"] and record["recipe"]["settings"]["seed"] == 0

    env = {"NEGFOCUS_REGISTRY": registry.url}
    [row] = json.loads(run("negfocus", "explain", exported[-1]["text"], "--json", env=env).stdout)
    assert (row["focus_text"], row["model_version"]) == ("The ferry", record["version"])
    assert f"* {record['version']}" in run("negfocus", "models", env=env).stdout
    run("negfocus", "models", "rollback", env=env)
    assert "* shipped" in run("negfocus", "models", "list", env=env).stdout


def test_a_candidate_trained_on_shuffled_labels_is_not_promoted(retrain, registry, tmp_path):
    rng, shuffled = random.Random(0), json.loads(json.dumps(WRITTEN[:45]))
    for negation in (negation for sentence in shuffled for negation in sentence["negations"]):
        roles = negation["roles"]
        for role, label in zip(roles, rng.sample([role["label"] for role in roles], len(roles)), strict=True):
            role["label"] = label
        negation["focus"] = rng.choice([None, *(i for i, role in enumerate(roles) if can_be_focus(role["label"]))])
    path = recipe(tmp_path, WRITTEN[-60:], 3, "settings.batch_pieces = 300")
    assert "not promoted: " in retrain(save(tmp_path / "shuffled.jsonl", shuffled), recipe=path)
    [record] = registry.records()
    assert record["scores"]["roles_f1"] < record["compared_with"]["scores"]["roles_f1"]
    assert registry.current() == "shipped"


def test_a_bad_label_stops_the_flow_before_training(retrain, registry, tmp_path):
    with pytest.raises(NegfocusError, match=r"mine.jsonl, line 2: there are no negations"):
        retrain(save(tmp_path / "mine.jsonl", [WRITTEN[0], {"text": "No."}]))
    assert registry.records() == [] and not list(tmp_path.glob("training-*"))


def test_training_from_an_encoder_resumes_after_a_kill(api, registry, tmp_path):
    command = ["negfocus", "retrain", "--encoder", save_tiny_encoder(tmp_path / "encoder"), "--registry", registry.url]
    command += ["--labels", save(tmp_path / "mine.jsonl", WRITTEN[:10]), "--checkpoints", tmp_path]
    command += ["--recipe", recipe(tmp_path, WRITTEN[-10:], 15, "settings.checkpoint_seconds = 0")]
    with started(*command, log=tmp_path / "log", env=api) as process:
        eventually(lambda: list(tmp_path.glob("training-*/checkpoint.safetensors")))
        os.killpg(process.pid, signal.SIGKILL)
    assert "Training resumed at step" in run(*command, env=api).stdout
    [record] = registry.records()
    assert negfocus.load(f"{registry.url}/versions/{record['version']}").version == record["version"]
    assert not list(tmp_path.glob("training-*"))
