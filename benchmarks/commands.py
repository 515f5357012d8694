"""Runs the real `negfocus` command, and takes its time and its processes' peak memory."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
import pyarrow.parquet as pq

NEGFOCUS = Path(sys.executable).with_name("negfocus")


@dataclass(frozen=True, slots=True)
class Measured:
    seconds: float  # of the whole command
    worker_mb: float  # the largest worker's peak
    flow_mb: float
    total_mb: float  # the sum of every process's peak
    run: dict[str, Any]  # its row in `runs`


def is_worker(process: psutil.Process) -> bool:
    """On Linux each is forked from one process, whose command line it keeps."""
    line, parent = process.cmdline(), process.parent()
    return "spawn_main" in " ".join(line) or ("forkserver" in " ".join(line) and line == (parent and parent.cmdline()))


def is_server(process: psutil.Process) -> bool:
    """On Linux the first is forked from the command, into a session of its own."""
    line, parent = process.cmdline(), process.parent()
    is_copy = line == (parent and parent.cmdline()) and os.getsid(process.pid) == process.pid
    return is_copy or "server_process" in " ".join(line)


def annotate(news: Path, out: Path, *options: object) -> Measured:
    began, peaks, workers = time.perf_counter(), dict[int, float](), set[int]()
    flow = psutil.Popen([NEGFOCUS, "annotate", news, "--out", out, *map(str, options)], stdout=subprocess.DEVNULL)
    while flow.poll() is None:
        with suppress(psutil.Error):
            for process in [flow, *flow.children(recursive=True)]:
                peaks[process.pid] = max(peaks.get(process.pid, 0), process.memory_info().rss / 1e6)
                workers |= {process.pid} if is_worker(process) else set()
            flow.wait(0.5)
    seconds = time.perf_counter() - began
    run = max(pq.read_table(out / "runs").to_pylist(), key=lambda row: row["started"])
    if run["status"] != "Completed":
        sys.exit(f"Annotating {news} failed: {run['error']}")
    return Measured(seconds, max(map(peaks.__getitem__, workers), default=0), peaks[flow.pid], sum(peaks.values()), run)


def explain_seconds(*options: str) -> float:
    began = time.perf_counter()
    command = [str(NEGFOCUS), "explain", "The plant won't reopen until March.", *options]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began
