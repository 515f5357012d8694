"""The Prefect server that a command uses: the configured one, or else its own."""

import gc
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from negfocus.errors import NegfocusError
from negfocus_flows.runtime.interrupts import plain_interrupts
from negfocus_flows.runtime.own_server import QUIET, OwnServer, own_server
from negfocus_tasks.api import bypass_proxy, connection, server_obstacle


def configured_api() -> str | None:
    """The server named by `PREFECT_API_URL` or a Prefect profile. Call this before anything imports Prefect."""
    be_quiet()
    with _collector_paused():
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
    with plain_interrupts(), ExitStack() as stack:
        url = configured_api()
        own = None if url else stack.enter_context(own_server(address))
        with _collector_paused():
            meanwhile()
        if own:
            url = stack.enter_context(_using(own, keeps_records=bool(address)))
        assert url
        if (address or not own) and (obstacle := server_obstacle(connection(), "Start it, or unset PREFECT_API_URL.")):
            raise NegfocusError(obstacle)
        try:
            yield url
        except NegfocusError:
            raise
        except Exception:
            if obstacle := server_obstacle(connection(), "What was written is kept. Run again when it is back."):
                raise NegfocusError(obstacle) from None
            raise


def be_quiet() -> None:
    for name, value in QUIET.items():
        os.environ.setdefault(name, value)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Collecting garbage takes nearly half of the imports' time otherwise."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@contextmanager
def _using(server: OwnServer, keeps_records: bool) -> Iterator[str]:
    from prefect.settings import temporary_settings

    server.await_start()
    bypass_proxy(server.url)
    settings: dict[Any, object] = {
        "api.url": server.url,
        **({} if keeps_records else {"logging.to_api.enabled": False}),
    }
    with temporary_settings(settings):
        os.environ["PREFECT_API_URL"] = server.url  # for flow runs, which would each start a server otherwise
        try:
            yield server.url
        finally:
            del os.environ["PREFECT_API_URL"]
            _finish_sending()


def _finish_sending() -> None:
    """Prefect sends logs and events in the background, and complains at exit if the server has gone."""
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    APILogWorker.drain_all(timeout=10)
    EventsWorker.drain_all(timeout=10)
