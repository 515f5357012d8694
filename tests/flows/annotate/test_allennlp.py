import hashlib
import json
import shutil
import tarfile

import fsspec
import psutil
import pytest
from distributed import Client

from negfocus.errors import NegfocusError
from negfocus.paper.allennlp.process import VARIABLE
from negfocus_storage.registry import ModelRef
from tests.running import rows, run

FERRY = "The ferry did not sail until Monday."
LEARNT = [("ARG3", "The ferry"), ("ARG4", "until Monday")]


def allennlp_processes(scheduler):
    with Client(scheduler, set_as_default=False) as client:
        workers = client.run(lambda: psutil.Process().pid).values()
    return [child for pid in workers for child in psutil.Process(pid).children() if "inside.py" in str(child.cmdline())]


def found(out):
    return [([(r["label"], r["text"]) for r in row["roles"]], row["model_version"]) for row in rows(out, "negations")]


def test_an_archives_roles_reach_the_rows_and_outlast_a_killed_process(annotate, scheduler, tiny_archives, tmp_path):
    news, out, archive = tmp_path / "news", tmp_path / "out", tiny_archives / "srl_bert.tar.gz"
    options = {"srl": "allennlp", "srl_model": str(archive), "refresh": True}
    own = ModelRef.at(None).version
    version = f"{own}+allennlp.{hashlib.sha256(archive.read_bytes()).hexdigest()[:12]}"
    news.mkdir()
    (news / "a.txt").write_text(FERRY)
    annotate(news, out, **options)
    assert found(out) == [(LEARNT, version)]

    (first_run,) = (row["run_id"] for row in rows(out, "negations"))
    (process,) = allennlp_processes(scheduler)  # only the worker that infers has one
    process.kill()
    (news / "b.txt").write_text(f"Rain fell. {FERRY}")
    annotate(news, out, **options)
    assert found(out) == [(LEARNT, version)] * 2
    assert first_run in (row["run_id"] for row in rows(out, "negations"))

    annotate(news, out, refresh=True)
    assert [(roles == LEARNT, written_by) for roles, written_by in found(out)] == [(False, own)] * 2
    assert allennlp_processes(scheduler) == []


def test_an_archive_that_cannot_be_loaded_stops_the_command_before_any_shard(api, tiny_archives, tmp_path):
    with tarfile.open(tmp_path / "hollow.tar.gz", "w:gz") as archive:
        archive.add(tiny_archives / "srl/config.json", "config.json")
    (tmp_path / "a.txt").write_text(FERRY)
    options = ["--srl", "allennlp", "--srl-model", "hollow.tar.gz", "--workers", 1]
    result = run("negfocus", "annotate", "a.txt", "--out", "out", *options, cwd=tmp_path, env=api, check=False)
    assert result.returncode == 1 and f"AllenNLP cannot load {tmp_path}/hollow.tar.gz" in result.stderr
    assert "Traceback" not in result.stderr and rows(tmp_path / "out", "rejects") == []


@pytest.mark.parametrize(
    ("arguments", "python", "message"),
    [
        (["--srl", "allennlp", "--srl-model", "a.txt"], "nowhere", "AllenNLP's environment is missing"),
        (["--srl", "allennlp", "--srl-model", "a.txt"], "sh", "a.txt is not an AllenNLP archive"),
        (["--srl-model", "a.txt"], "sh", "Give both or neither"),
    ],
)
def test_a_mistake_fails_before_anything_is_made(tmp_path, arguments, python, message):
    (tmp_path / "a.txt").write_text(FERRY)
    env = {VARIABLE: python}
    result = run("negfocus", "annotate", "a.txt", "--out", "out", *arguments, cwd=tmp_path, env=env, check=False)
    assert result.returncode == 1 and message in result.stderr and result.stderr.count("\n") == 1
    assert not (tmp_path / "out").exists()


def test_an_archive_is_known_by_its_content_wherever_it_lies(s3, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    model, url = ModelRef.at(None), f"{s3}/archives/model.tar.gz"

    def upload(seed):
        (tmp_path / "model").mkdir(exist_ok=True)
        (tmp_path / "model/config.json").write_text(json.dumps({"model": {"type": "srl"}, "random_seed": seed}))
        path = shutil.make_archive(tmp_path / "model", "gztar", tmp_path / "model")
        fsspec.filesystem("s3", skip_instance_cache=True).put(path, url)
        return model.with_roles("allennlp", path).version

    with pytest.raises(NegfocusError, match="does not exist"):
        model.with_roles("allennlp", url)
    version, old = upload(1), model.with_roles("allennlp", url)
    assert old.version == version
    assert upload(2) == model.with_roles("allennlp", url).version != old.version
    with pytest.raises(NegfocusError, match="do not replace it during a run"):
        old.load()
