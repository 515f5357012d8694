"""Real signals to real processes."""

import io
import os
import signal

import psutil
import pyarrow.parquet as pq
import pytest

from benchmarks.commands import is_server, is_worker
from tests.running import all_gone, articles, content, eventually, rows, run, run_ids, started

SHARDS = ["--shard-mb", 0.015, "--workers", 1]


@pytest.fixture(scope="module")
def news(tmp_path_factory):
    (path := tmp_path_factory.mktemp("news") / "large.jsonl").write_text(articles("large", 1000))
    return path


def test_every_kind_of_death_is_survived(annotate, api, news, tmp_path):
    out, log = tmp_path / "out", tmp_path / "log"
    command = ["negfocus", "annotate", news, "--out", out, *SHARDS]

    def stored():
        return sum(pq.read_metadata(io.BytesIO(path.read_bytes())).num_rows for path in out.glob("documents/*"))

    def another_shard():
        before = stored()
        eventually(lambda: stored() > before)

    # The first two runs start a server of their own, which must go with them.
    deaths = [(None, os.killpg, signal.SIGINT), (None, os.kill, signal.SIGKILL), (api, os.killpg, signal.SIGKILL)]
    for env, send, number in deaths:
        with started(*command, log=log, env=env) as process:
            another_shard()
            children = psutil.Process(process.pid).children(recursive=True)
            send(process.pid, number)
            assert process.wait(120) != 0
            assert all_gone(children)
        if number == signal.SIGINT:
            assert "Traceback" not in log.read_text()
    finished = run_ids(out)
    assert 0 < len(finished) < 1000

    with started(*command, log=log) as process:
        another_shard()
        family = psutil.Process(process.pid).children(recursive=True)
        [server] = filter(is_server, family)  # while all are alive
        next(filter(is_worker, family)).kill()
        server.kill()
        assert process.wait(300) == 0, log.read_text()

    annotate(news, tmp_path / "clean")
    assert content(out) == content(tmp_path / "clean")
    assert run_ids(out).items() >= finished.items()
    statuses = [row["status"] for row in sorted(rows(out, "runs"), key=lambda row: row["started"])]
    assert statuses == ["Interrupted", "Unfinished", "Unfinished", "Completed"]


POISON = """
import os, sys
def die(event, arguments):
    if event == "open" and str(arguments[0]).endswith("poison.jsonl"):
        os._exit(9)
sys.addaudithook(die)
"""


def test_an_input_that_kills_its_worker_is_reported_and_the_others_complete(api, tmp_path):
    (news := tmp_path / "news").mkdir()
    for name in ("a", "poison"):
        (news / f"{name}.jsonl").write_text(articles(name, 1))
    (tmp_path / "sitecustomize.py").write_text(POISON)
    env = api | {"PYTHONPATH": os.pathsep.join([str(tmp_path), *filter(None, [os.environ.get("PYTHONPATH")])])}
    result = run("negfocus", "annotate", news, "--out", tmp_path / "out", "--workers", 1, env=env, check=False)
    assert result.returncode == 1 and "poison.jsonl: The worker died each time" in result.stderr
    assert list(run_ids(tmp_path / "out")) == ["a-0"]
    assert [row["source"] for row in rows(tmp_path / "out", "rejects")] == [str(news / "poison.jsonl")]
