"""Running negfocus as users do, and looking at what it wrote."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import fsspec
import psutil
import pyarrow.dataset as ds

BIN = Path(sys.executable).parent
ROOT = Path(__file__).parents[1]


def run(program, *arguments, env=None, check=True, **options):
    command = [BIN / program, *map(str, arguments)]
    result = subprocess.run(
        command, capture_output=True, text=True, timeout=600, env=os.environ | (env or {}), **options
    )
    assert result.returncode == 0 or not check, result.stdout + result.stderr
    return result


@contextmanager
def started(program, *arguments, log, env=None, cwd=None):
    """A process in a group of its own, which is ended afterwards."""
    with Path(log).open("a") as output:
        process = subprocess.Popen(
            [BIN / program, *map(str, arguments)],
            stdout=output,
            stderr=output,
            env=os.environ | (env or {}),
            cwd=cwd,
            start_new_session=True,
            # A test run in the background inherits "ignore Ctrl-C", which no user's terminal does.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def eventually(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return result


def all_gone(processes):
    def gone(process):
        try:
            return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return eventually(lambda: all(map(gone, processes)), 60)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def articles(name, count):
    """JSON Lines in which each article has one negation, and no two have the same."""
    return "".join(
        json.dumps(
            {"id": f"{name}-{i}", "text": f"Rain fell. The ferry did not sail until day {i} of the {name} storm."}
        )
        + "\n"
        for i in range(count)
    )


def rows(out, table):
    filesystem, path = fsspec.url_to_fs(f"{out}/{table}", use_listings_cache=False)
    return ds.dataset(path, filesystem=filesystem).to_table().to_pylist()


def content(out):
    """All that two datasets of the same inputs must agree on."""
    ignored = {"run_id": None, "focus_confidence": None}
    return {
        table: sorted((row | ignored for row in rows(out, table)), key=repr)
        for table in ("negations", "documents", "rejects")
    }


def run_ids(out):
    return {row["doc_id"]: row["run_id"] for row in rows(out, "negations")}
