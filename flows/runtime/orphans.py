"""A flow run must not outlive the `negfocus serve` that started it, holding a lock with nobody to report to."""

import os
import threading
from contextlib import suppress

import psutil

_SERVER = "NEGFOCUS_SERVE_PID"


def adopt_flow_runs() -> None:
    os.environ[_SERVER] = str(os.getpid())


def end_with_server() -> None:
    if pid := os.environ.get(_SERVER):
        threading.Thread(target=_watch, args=[int(pid)], daemon=True).start()


def _watch(pid: int) -> None:
    with suppress(psutil.NoSuchProcess):
        psutil.Process(pid).wait()
    os._exit(1)  # as safe as any other crash
