"""An empty database that Prefect migrated once, kept in the user's cache. Copying it saves each server seconds."""

import sqlite3
import uuid
from contextlib import closing, suppress
from importlib.metadata import version
from pathlib import Path

import platformdirs

NAME = "prefect.db"


def restore(path: Path) -> bool:
    """False if there is no sound copy for this version of Prefect, which must then migrate one itself."""
    with suppress(OSError, sqlite3.Error):
        path.write_bytes(_kept().read_bytes())
        with closing(sqlite3.connect(path)) as copy:
            if path.stat().st_size and copy.execute("PRAGMA quick_check").fetchall() == [("ok",)]:
                return True
    path.unlink(missing_ok=True)
    return False


def keep(path: Path) -> None:
    """Call it before the server has had a run. Where the cache cannot be written, each start is only slower."""
    partial = _kept().with_name(f"{uuid.uuid4().hex}.partial")
    with suppress(OSError, sqlite3.Error):
        partial.parent.mkdir(parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(path)) as live:
                live.execute("VACUUM INTO ?", [str(partial)])
            partial.replace(_kept())
        finally:
            partial.unlink(missing_ok=True)


def _kept() -> Path:
    return platformdirs.user_cache_path("negfocus") / f"prefect-{version('prefect')}.db"
