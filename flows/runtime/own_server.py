"""A Prefect server that lives exactly as long as the command that needs it."""

import http.client
import os
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import IO, Any

from negfocus.errors import NegfocusError
from negfocus_flows.runtime import database, server_process

QUIET = {
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "DO_NOT_TRACK": "1",
    "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "CRITICAL",  # the server still gets every run's log
    "PREFECT_LOGGING_INTERNAL_LEVEL": "CRITICAL",
    "DASK_LOGGING__DISTRIBUTED": "critical",
}
_START_SECONDS = 180
_MOST_RESTARTS = 10


class OwnServer:
    """The socket is ours, so while a server that was killed starts again, its clients only wait."""

    def __init__(self, listener: socket.socket, home: Path | None, log: IO[bytes]) -> None:
        host, port = listener.getsockname()
        self._address = ("127.0.0.1" if host == "0.0.0.0" else host, port)
        self.url = f"http://{self._address[0]}:{port}/api"
        self._listener, self._home, self._log = listener, home, log
        self._migrated = bool(home and database.restore(home / database.NAME))
        self._stdin, self._hold = os.pipe()  # the server ends when this closes, as it does however we end
        self._keeper = threading.Thread(target=self._keep_alive, args=[self._start()], daemon=True)
        self._keeper.start()

    def await_start(self) -> None:
        if not self._answers():
            self._log.seek(0)
            raise NegfocusError(
                f"The Prefect server did not start.\n{self._log.read()[-2000:].decode(errors='replace')}"
            )
        if self._home and not self._migrated:
            database.keep(self._home / database.NAME)

    def stop(self) -> None:
        os.close(self._hold)
        self._keeper.join()
        os.close(self._stdin)

    def _start(self) -> Callable[[], int]:
        """Gives what waits for its exit code. In its own session, Ctrl-C spares it until the run has reported."""
        arguments = [str(self._listener.fileno()), *([str(self._home)] if self._home else [])]
        env = _throwaway_settings(self._home, self._migrated) if self._home else _lasting_settings()
        # A copy of this process has Prefect imported already. One is safe only without threads, and not on macOS.
        if not self._home or sys.platform != "linux" or threading.active_count() > 1:
            command = [sys.executable, "-P", "-m", server_process.__name__, *arguments]  # -P: not the working folder
            streams: dict[str, Any] = {"stdin": self._stdin, "stdout": self._log, "stderr": self._log}
            kept = [self._listener.fileno()]
            return subprocess.Popen(command, env=env, pass_fds=kept, start_new_session=True, **streams).wait
        if pid := os.fork():
            return lambda: os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        try:
            os.setsid()
            os.close(self._hold)
            for stream, descriptor in enumerate([self._stdin, self._log.fileno(), self._log.fileno()]):
                os.dup2(descriptor, stream)
            os.environ.clear()
            os.environ.update(env)
            server_process.main(*arguments)
        finally:
            os._exit(1)

    def _answers(self) -> bool:
        """The socket is listening already, so one request waits until the server answers it or fails to start."""
        try:
            with closing(http.client.HTTPConnection(*self._address, timeout=_START_SECONDS)) as connection:
                connection.request("GET", "/api/health")
                return connection.getresponse().status == http.HTTPStatus.OK
        except (OSError, http.client.HTTPException):
            return False

    def _keep_alive(self, wait: Callable[[], int]) -> None:
        """Only one that a signal ended, as for lack of memory: a server that failed by itself would fail again."""
        restarts = 0
        while wait() < 0 and (restarts := restarts + 1) <= _MOST_RESTARTS:
            wait = self._start()
        self._listener.close()  # so that no client waits any longer


@contextmanager
def own_server(address: tuple[str, int] | None) -> Iterator[OwnServer]:
    """At `address`, a full server. Without, a bare one on loopback whose records are thrown away."""
    host, port = address or ("127.0.0.1", 0)
    with ExitStack() as stack:
        try:
            listener = stack.enter_context(socket.create_server((host, port)))
        except (OSError, OverflowError) as error:
            raise NegfocusError(f"Cannot listen on {host}:{port} ({error}). Choose another --port.") from None
        home = None if address else Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="negfocus-prefect-")))
        server = OwnServer(listener, home, stack.enter_context(tempfile.TemporaryFile()))
        stack.callback(server.stop)
        yield server


def _throwaway_settings(home: Path, migrated: bool) -> dict[str, str]:
    """None of the user's, which are for another server."""
    return {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")} | {
        **QUIET,
        "PREFECT_HOME": str(home),
        "PREFECT_SERVER_DATABASE_CONNECTION_URL": f"sqlite+aiosqlite:///{home / database.NAME}",
        "PREFECT_SERVER_DATABASE_MIGRATE_ON_START": str(not migrated),
        "PREFECT_SERVER_UI_ENABLED": "false",
        "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
    }


def _lasting_settings() -> dict[str, str]:
    home = Path(os.environ.get("PREFECT_HOME", "~/.prefect")).expanduser()
    defaults = {
        "PREFECT_SERVER_UI_API_URL": "/api",  # right under any host name or tunnel
        # By default the UI is unpacked inside the installed package, which a service may not write to.
        "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(home / "ui"),
        # By default a lease is kept in memory and its slot in the database, so a restart leaves the slot taken.
        "PREFECT_SERVER_CONCURRENCY_LEASE_STORAGE": "prefect.server.concurrency.lease_storage.filesystem",
    }
    return defaults | {name: value for name, value in os.environ.items() if name != "PREFECT_API_URL"}
