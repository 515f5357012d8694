"""A flow run must not outlive the `negfocus serve` that started it, holding a lock with nobody to report to."""

import os
import threading
import time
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
        server = psutil.Process(pid)
        while server.is_running() and server.status() != psutil.STATUS_ZOMBIE:  # its parent may never collect it
            time.sleep(0.5)
    os._exit(1)  # as safe as any other crash
