"""The files in deploy/, as far as they can be run without Docker or systemd."""

import configparser
import os
import re
import shlex
import shutil
import subprocess
import tomllib
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path

import httpx
import pytest
import typer
import yaml

from negfocus_flows.cli import app
from tests.running import ROOT, articles, eventually, free_port, rows, run, started

DEPLOY = ROOT / "deploy"


def services(**variables):
    """With Compose's ${NAME:-default} filled in."""
    text = (DEPLOY / "compose.yaml").read_text()
    filled = re.sub(r"\$\{(\w+):[-?]([^}]*)\}", lambda match: variables.get(match[1], match[2]) or "", text)
    return yaml.safe_load(filled)["services"]


def parsed_serve(command):
    _, name, *arguments = shlex.split(command)
    return typer.main.get_command(app).commands[name].make_context(name, arguments).params


def test_the_unit_outlives_a_worker_that_is_killed_for_memory(tmp_path):
    (unit := configparser.ConfigParser(interpolation=None)).read(DEPLOY / "negfocus.service")
    assert (unit["Service"]["OOMPolicy"], unit["Service"]["Restart"]) == ("continue", "always")
    assert parsed_serve(unit["Service"]["ExecStart"])["cron"] == "0 2 * * *"
    if shutil.which("systemd-analyze"):
        text = (DEPLOY / "negfocus.service").read_text()
        (path := tmp_path / "negfocus.service").write_text(re.sub(r"/opt/\S+", shutil.which("true"), text))
        verdict = subprocess.run(["systemd-analyze", "verify", path], capture_output=True, text=True)
        assert "negfocus.service" not in verdict.stderr


def test_compose_keeps_leases_on_disk_and_limits_its_workers():
    own = services()
    leases = import_module(own["server"]["environment"]["PREFECT_SERVER_CONCURRENCY_LEASE_STORAGE"])
    assert hasattr(leases.ConcurrencyLeaseStorage(), "storage_path")
    assert parsed_serve(own["worker"]["command"])["scheduler"] == "tcp://scheduler:8786"
    assert all("--memory-limit" in own[name]["command"] for name in ("cpu-worker", "gpu-worker"))
    assert all("server" in service["environment"]["no_proxy"].split(",") for service in own.values())


def test_each_image_installs_its_extras():
    stages = re.split(r"^FROM base AS ", (DEPLOY / "Dockerfile").read_text(), flags=re.MULTILINE)[1:]
    extras = {stage.split()[0]: re.findall(r"/src\[(.*)\]", stage) for stage in stages}
    assert extras == {"slim": [], "cuda": ["gpu,train"], "cpu": ["train"]}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert {"gpu", "train"} < project["optional-dependencies"].keys()


class Composition:
    """Each service as a plain process, with loopback for its network and folders for its volumes."""

    def __init__(self, folder, **variables):
        self.folder, self._services, web, dask = folder, services(**variables), free_port(), free_port()
        self.api = f"http://127.0.0.1:{web}/api"
        self._names = {
            r"(server|scheduler)(?=:\d)|0\.0\.0\.0": "127.0.0.1",
            r"\b4200\b": str(web),
            r"\b8786\b": str(dask),
            r"^/(?=data|home)": f"{folder}/",
        }

    def _here(self, text):
        return re.sub("|".join(f"(?P<n{i}>{name})" for i, name in enumerate(self._names)), self._rename, str(text))

    def _rename(self, match):
        return list(self._names.values())[int(match.lastgroup[1:])]

    @contextmanager
    def up(self):
        """Leaving kills every process at once, as a power cut does."""
        with ExitStack() as stack:
            for name, service in self._services.items():
                command = list(map(self._here, shlex.split(service["command"])))
                if command[0] == "dask":
                    command += ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0"]
                env = {key: self._here(value or "") for key, value in service["environment"].items()}
                env |= {"PREFECT_HOME": f"{self.folder}/home/{name}", "CUDA_VISIBLE_DEVICES": ""}
                env |= {"DO_NOT_TRACK": "1", "PREFECT_SERVER_ANALYTICS_ENABLED": "false"}  # as in the images
                Path(env["PREFECT_HOME"]).mkdir(parents=True, exist_ok=True)
                log = self.folder / f"{name}.log"
                stack.enter_context(started(*command, log=log, env=env, cwd=self.folder / "data"))
                if check := service.get("healthcheck"):
                    probe = list(map(self._here, check["test"][1:]))
                    eventually(lambda probe=probe, env=env: not run(*probe, env=env, check=False).returncode, 600)
            yield


@pytest.mark.skipif(not os.environ.get("NEGFOCUS_SLOW_TESTS"), reason="takes minutes: set NEGFOCUS_SLOW_TESTS=1")
def test_compose_runs_a_night_and_the_next_after_a_restart_in_the_middle_of_one(tmp_path, webhook):
    (news := tmp_path / "data" / "news").mkdir(parents=True)
    out = news.with_name("negations")
    # Far from now, so that only this test starts runs.
    compose = Composition(tmp_path, NEGFOCUS_NOTIFY=webhook.url, NEGFOCUS_CRON="30 1 29 2 *", NEGFOCUS_CPU_WORKERS="1")

    def start_night():
        eventually(lambda: httpx.get(f"{compose.api}/deployments/name/retrain/manual", timeout=60).is_success, 600)
        run("prefect", "deployment", "run", "annotate-corpus/nightly", env={"PREFECT_API_URL": compose.api})

    def statuses():
        found = rows(out, "runs") if list(out.glob("runs/*")) else []
        return [row["status"] for row in sorted(found, key=lambda row: row["started"])]

    with compose.up():
        (news / "monday.jsonl").write_text(articles("monday", 5))
        start_night()
        eventually(lambda: statuses() == ["Completed"], 600)
        (news / "tuesday.jsonl").write_text(articles("tuesday", 300))
        start_night()
        eventually(lambda: statuses()[1:], 600)
    with compose.up():
        start_night()
        eventually(lambda: statuses() == ["Completed", "Unfinished", "Completed"], 900)
        eventually(lambda: webhook.messages)
    assert len(rows(out, "documents")) == 305
    assert any(message["title"].endswith("crashed") for message in webhook.messages)
    run("negfocus", "status", out, "--verify")
