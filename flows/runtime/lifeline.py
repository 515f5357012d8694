"""Ties a deployment's run to `negfocus serve`: it ends with that process, and shows the server that it still lives."""

import contextvars
import os
import threading
import time
from contextlib import suppress
from uuid import UUID

import psutil
from prefect import get_client
from prefect.context import FlowRunContext

PULSE = "negfocus.pulse"  # a label that keeps changing. Prefect's own heartbeats need a websocket, which proxies drop
PULSE_SECONDS = 20.0
_SERVER = "NEGFOCUS_SERVE_PID"


def adopt_flow_runs() -> None:
    os.environ[_SERVER] = str(os.getpid())


def hold_lifeline() -> None:
    """A deployment's run has a process to itself, which these threads end with."""
    if pid := os.environ.get(_SERVER):
        threading.Thread(target=_end_with, args=[int(pid)], daemon=True).start()
    if (context := FlowRunContext.get()) and context.flow_run and context.flow_run.deployment_id:
        threading.Thread(target=contextvars.copy_context().run, args=[beat, context.flow_run.id], daemon=True).start()


def beat(run: UUID, until: threading.Event | None = None) -> None:
    until = until or threading.Event()
    while not until.wait(PULSE_SECONDS):
        with suppress(Exception), get_client(sync_client=True) as client:  # the server may be starting again
            client.update_flow_run_labels(run, {PULSE: time.time()})


def _end_with(pid: int) -> None:
    """A run must not go on holding the lock with nobody to report to."""
    with suppress(psutil.NoSuchProcess):
        server = psutil.Process(pid)
        while server.is_running() and server.status() != psutil.STATUS_ZOMBIE:  # its parent may never collect it
            time.sleep(0.5)
    os._exit(1)  # as safe as any other crash
