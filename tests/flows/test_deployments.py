import json
import os
import signal
from contextlib import contextmanager
from io import BytesIO

import httpx
import psutil
import pyarrow.parquet as pq
import pytest

from tests.running import ROOT, all_gone, articles, eventually, free_port, rows, run, run_ids, started


def runs_so_far(out):
    """Each file is read in one go, since the run replaces it meanwhile."""
    return [row for path in out.glob("runs/*.parquet") for row in pq.read_table(BytesIO(path.read_bytes())).to_pylist()]


@contextmanager
def serving(tmp_path, port, *arguments):
    (log := tmp_path / "log").write_text("")
    env = {"PREFECT_HOME": str(tmp_path / "home"), "PREFECT_RUNNER_POLL_FREQUENCY": "1"}
    command = ["negfocus", "serve", "--input", "news", "--out", "out", "--port", port, "--workers", 1, *arguments]
    with started(*command, log=log, env=env, cwd=tmp_path) as process:
        eventually(lambda: "Run one now" in log.read_text() or process.poll() is not None)
        assert process.poll() is None, log.read_text()
        yield process


def test_serve_runs_its_deployments_also_after_being_killed_in_a_run(tmp_path, webhook):
    (news := tmp_path / "news").mkdir()
    (news / "a.jsonl").write_text(articles("a", 3))
    port = free_port()
    api = f"http://127.0.0.1:{port}/api"

    def trigger(*arguments):
        return run("prefect", "deployment", "run", *arguments, env={"PREFECT_API_URL": api}, check=False)

    with serving(tmp_path, port, "--cron", "30 1 29 2 *", "--timezone", "Asia/Tokyo") as process:
        assert "<title>Prefect" in httpx.get(f"http://127.0.0.1:{port}/").text
        [nightly] = httpx.get(f"{api}/deployments/name/annotate-corpus/nightly").json()["schedules"]
        assert (nightly["schedule"]["cron"], nightly["schedule"]["timezone"]) == ("30 1 29 2 *", "Asia/Tokyo")
        trigger("annotate-corpus/nightly")
        eventually(lambda: runs_so_far(tmp_path / "out"))
        children = psutil.Process(process.pid).children(recursive=True)
        process.kill()
        assert all_gone(children)

    with serving(tmp_path, port, "--cron", "30 1 29 2 *") as process:
        result = trigger("annotate-corpus/nightly", "--watch", "--watch-interval", 1, "-p", "limit=2")
        assert result.returncode == 0, result.stdout
        assert sorted(run_ids(tmp_path / "out")) == ["a-0", "a-1"]
        result = trigger("retrain/manual", "--watch", "--watch-interval", 1, "-p", 'recipe="unknown"')
        states = {one["state_type"]: one["state"]["message"] for one in httpx.post(f"{api}/flow_runs/filter").json()}
        assert states.keys() - {"SCHEDULED"} == {"COMPLETED", "CRASHED", "FAILED"}
        assert result.returncode == 1 and "Recipe unknown" in states["FAILED"]
        children = psutil.Process(process.pid).children(recursive=True)
        os.kill(process.pid, signal.SIGTERM)
        process.wait(120)
        assert all_gone(children)
    told = [(message["title"].split()[-1], str(tmp_path / "out") in message["title"]) for message in webhook.messages]
    assert told == [("killed", True), ("crashed", True)]  # serve, and then its run


@pytest.mark.parametrize("option", ["--cron", "--timezone"])
def test_a_bad_schedule_is_named(tmp_path, option):
    result = run("negfocus", "serve", "--input", ROOT / "examples", "--out", tmp_path, option, "often", check=False)
    assert result.returncode == 1 and result.stderr.startswith(f"negfocus: {option} 'often' is not")


def test_prefect_yaml_runs_on_a_process_worker(api, scheduler, tmp_path):
    (news := tmp_path / "a.jsonl").write_text(articles("a", 2))
    (tmp_path / "tasks.py").write_text("raise SystemExit('the wrong tasks')")
    env = api | {"NEGFOCUS_INPUT": str(news), "NEGFOCUS_OUT": str(tmp_path / "out"), "NEGFOCUS_SCHEDULER": scheduler}
    run("prefect", "work-pool", "create", "negfocus", "--type", "process", env=env)
    run(
        "prefect",
        "--no-prompt",
        "deploy",
        "--all",
        "--prefect-file",
        ROOT / "deploy/prefect.yaml",
        env=env,
        cwd=tmp_path,
    )
    assert httpx.get(f"{api['PREFECT_API_URL']}/deployments/name/retrain/manual").json()["work_pool_name"] == "negfocus"
    run("prefect", "deployment", "run", "annotate-corpus/nightly", env=env)
    with started("prefect", "worker", "start", "--pool", "negfocus", log=tmp_path / "log", env=api, cwd=tmp_path):
        eventually(lambda: any(one["seconds"] for one in runs_so_far(tmp_path / "out")))
    [done] = rows(tmp_path / "out", "runs")
    assert (done["status"], done["negations"]) == ("Completed", 2)
    assert json.loads(done["parameters"])["scheduler"] == scheduler
