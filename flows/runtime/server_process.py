"""Runs a Prefect server on an inherited socket until standard input closes, as it does however the parent ends."""

import gc
import os
import shutil
import socket
import sys
import threading
import traceback
from functools import cache
from importlib import import_module
from typing import Any, NoReturn

_RUN_ROUTERS = ("csrf_token", "admin", "flows", "flow_runs", "events", "artifacts")  # what a flow run asks for


def main(descriptor: str, throwaway_home: str | None = None) -> NoReturn:
    def watch() -> None:
        os.read(0, 1)
        if throwaway_home:
            shutil.rmtree(throwaway_home, ignore_errors=True)
        os._exit(0)  # safe at any moment: the database is transactional

    try:
        threading.Thread(target=watch, daemon=True).start()
        _serve(socket.socket(fileno=int(descriptor)), bare=bool(throwaway_home))
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(1)


def _serve(listener: socket.socket, bare: bool) -> None:
    gc.disable()  # nearly half of the imports' time otherwise
    from prefect.context import refresh_global_settings_context

    refresh_global_settings_context()  # a copy of the command's process has read the command's settings
    import uvicorn
    from prefect.server.api.server import create_app
    from prefect.settings import get_current_settings

    migrates = get_current_settings().server.database.migrate_on_start
    app = _run_app() if bare and not migrates else create_app(webserver_only=bare)
    config = uvicorn.Config(app, log_level="warning")
    gc.freeze()
    gc.enable()
    uvicorn.Server(config).run([listener])


def _run_app() -> Any:
    """Prefect's own routes, without its services. Its whole app is made only for a request that these lack."""
    from fastapi import FastAPI
    from prefect.server.api import server

    routes = [route for name in _RUN_ROUTERS for route in import_module(f"prefect.server.api.{name}").router.routes]
    retry_if_locked: Any = {Exception: server.custom_internal_exception_handler}
    app = FastAPI(routes=routes, root_path="/api", exception_handlers=retry_if_locked)
    app.get("/health")(lambda: True)
    whole = cache(server.create_api_app)
    app.router.default = lambda *request: whole()(*request)
    return app


if __name__ == "__main__":
    main(*sys.argv[1:])
