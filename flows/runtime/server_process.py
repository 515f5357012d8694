"""Runs a Prefect server on an inherited socket until standard input closes, as it does however the parent ends."""

import gc
import os
import shutil
import socket
import sys
import threading


def main(descriptor: str, throwaway_home: str | None = None) -> None:
    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        if throwaway_home:
            shutil.rmtree(throwaway_home, ignore_errors=True)
        os._exit(0)  # safe at any moment: the database is transactional

    threading.Thread(target=watch, daemon=True).start()
    gc.disable()  # nearly half of the imports' time otherwise
    import uvicorn
    from prefect.server.api.server import create_app

    config = uvicorn.Config(create_app(final=True, webserver_only=bool(throwaway_home)), log_level="warning")
    gc.freeze()
    gc.enable()
    uvicorn.Server(config).run([socket.socket(fileno=int(descriptor))])
    os._exit(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
