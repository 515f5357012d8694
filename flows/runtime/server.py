"""A Prefect server that lives exactly as long as the command that needs it."""

import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO

from negfocus.errors import NegfocusError
from negfocus_flows.runtime.interrupts import plain_interrupts

_START_SECONDS = 180
_QUIET = {
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "DO_NOT_TRACK": "1",
    "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "CRITICAL",  # the server still gets every run's log
    "PREFECT_LOGGING_INTERNAL_LEVEL": "CRITICAL",
    "DASK_LOGGING__DISTRIBUTED": "critical",
}


def configured_api() -> str | None:
    """The server named by `PREFECT_API_URL` or a Prefect profile. Call this before anything imports Prefect."""
    for name, value in _QUIET.items():
        os.environ.setdefault(name, value)
    from prefect.settings import get_current_settings

    return get_current_settings().api.url


@contextmanager
def prefect_api(
    address: tuple[str, int] | None = None, meanwhile: Callable[[], object] = lambda: None
) -> Iterator[str]:
    """The configured server, or else one of our own, which starts while `meanwhile` runs.

    With an `address`, ours is a full server with its UI, scheduler and the usual database. Without, it is a bare API on
    loopback whose records are thrown away.
    """
    if url := configured_api():
        _check_reachable(url)
        yield url
        return
    from prefect.settings import temporary_settings

    with plain_interrupts(), _own_server(address, meanwhile) as url, temporary_settings({"api.url": url}):
        os.environ["PREFECT_API_URL"] = url  # for workers and flow runs, which would each start a server otherwise
        try:
            yield url
        finally:
            del os.environ["PREFECT_API_URL"]
            _finish_sending()


def _finish_sending() -> None:
    """Prefect sends logs and events in the background, and complains at exit if the server has gone."""
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    APILogWorker.drain_all(timeout=10)
    EventsWorker.drain_all(timeout=10)


def _check_reachable(url: str) -> None:
    from prefect import get_client

    with get_client(sync_client=True) as client:
        if error := client.api_healthcheck():
            raise NegfocusError(
                f"The Prefect server at {url} does not answer ({error}). Start it, or unset PREFECT_API_URL."
            )


@contextmanager
def _own_server(address: tuple[str, int] | None, meanwhile: Callable[[], object]) -> Iterator[str]:
    host, port = address or ("127.0.0.1", 0)
    try:
        listener = socket.create_server((host, port))
    except (OSError, OverflowError) as error:
        raise NegfocusError(f"Cannot listen on {host}:{port} ({error}). Choose another --port.") from None
    url = f"http://{'127.0.0.1' if host == '0.0.0.0' else host}:{listener.getsockname()[1]}/api"
    # -P keeps the working folder off the path. In its own session, Ctrl-C spares it until the run has reported.
    command = [sys.executable, "-P", "-m", f"{__package__}.server_process", str(listener.fileno())]
    with tempfile.TemporaryFile() as log:
        with listener:
            server = subprocess.Popen(
                [*command, "full" if address else "bare"],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                pass_fds=[listener.fileno()],
                start_new_session=True,
            )
        with server:  # leaving closes its standard input, which is its signal to stop
            meanwhile()
            _await(url, log)
            yield url


def _await(url: str, log: IO[bytes]) -> None:
    """The socket is listening already, so one request waits until the server answers it or dies."""
    import httpx

    try:
        httpx.get(f"{url}/health", timeout=_START_SECONDS, trust_env=False).raise_for_status()
    except httpx.HTTPError:
        log.seek(0)
        raise NegfocusError(
            f"The Prefect server did not start.\n{log.read()[-2000:].decode(errors='replace')}"
        ) from None
