"""Runs a Prefect server on an inherited socket until standard input closes, as it does however the parent ends."""

import asyncio
import gc
import os
import shutil
import socket
import sys
import tempfile
import threading
from pathlib import Path


async def _create_tables() -> None:
    """A database that will never be upgraded need not replay every migration, which takes most of a server's start."""
    from prefect.server.database import provide_database_interface
    from sqlalchemy.schema import CreateIndex, CreateTable

    database = provide_database_interface()
    engine = await database.engine()
    async with engine.begin() as connection:
        for table in database.Base.metadata.tables.values():
            await connection.execute(CreateTable(table))
            for index in sorted(table.indexes, key=lambda index: not index.unique):
                await connection.execute(CreateIndex(index, if_not_exists=True))  # Prefect declares some twice
    await engine.dispose()


def main(descriptor: int, full: bool) -> None:
    home = None if full else tempfile.mkdtemp(prefix="negfocus-prefect-")

    def end(status: int) -> None:
        if home:
            shutil.rmtree(home, ignore_errors=True)
        os._exit(status)  # safe at any moment: the database is transactional

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        end(0)

    threading.Thread(target=watch, daemon=True).start()
    if home:
        os.environ |= {
            "PREFECT_HOME": home,
            "PREFECT_SERVER_DATABASE_CONNECTION_URL": f"sqlite+aiosqlite:///{home}/prefect.db",
            "PREFECT_SERVER_DATABASE_MIGRATE_ON_START": "false",
            "PREFECT_SERVER_UI_ENABLED": "false",
            "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
        }
    else:
        os.environ.setdefault("PREFECT_SERVER_UI_API_URL", "/api")  # right under any host name or tunnel
        # By default the UI is unpacked inside the installed package, which a service may not write to.
        prefect_home = Path(os.environ.get("PREFECT_HOME", "~/.prefect")).expanduser()
        os.environ.setdefault("PREFECT_SERVER_UI_STATIC_DIRECTORY", str(prefect_home / "ui"))

    gc.disable()  # nearly half of the imports' time otherwise
    import uvicorn
    from prefect.server.api.server import create_app

    if home:
        asyncio.run(_create_tables())
    config = uvicorn.Config(create_app(final=True, webserver_only=not full), log_level="warning")
    gc.freeze()
    gc.enable()
    uvicorn.Server(config).run([socket.socket(fileno=descriptor)])
    end(1)


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2] == "full")
