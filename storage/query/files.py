"""Finds a dataset's files, and lets DuckDB read them wherever they are."""

import glob
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

import fsspec
from duckdb import DuckDBPyConnection
from fsspec.implementations.local import LocalFileSystem
from fsspec.spec import AbstractBufferedFile

from negfocus.errors import NegfocusError
from negfocus_storage.schema import SCHEMAS

# Unlike a join, this keeps the other files from being opened. DuckDB turns IN and list_contains into a join.
ONLY_FILES = "CREATE MACRO internal.is_among(file, files) AS list_position(files, file) IS NOT NULL"


class _Listed(fsspec.AbstractFileSystem):  # type: ignore[misc]
    """Listed files under a protocol of their own, for which DuckDB wants no extension.

    DuckDB asks for each file's existence, size and age at every query. The listing answers, so only reads are requests.
    """

    protocol = "dataset"
    cachable = False

    def __init__(self, store: fsspec.AbstractFileSystem, files: dict[str, dict[str, Any]]) -> None:
        super().__init__()
        self._store, self._files, self._fetched = store, files, dict[str, bytes]()

    def fetch(self, path: str) -> None:
        """From now on it is read from memory, whatever happens to it in the store."""
        self._fetched[path] = bytes(self._store.cat_file(self._files[path]["name"]))
        self._files[path] |= {"size": len(self._fetched[path])}

    def glob(self, path: str, *_: Any, **__: Any) -> list[str]:
        return [self._strip_protocol(path)]

    def info(self, path: str, **_: Any) -> dict[str, Any]:
        return self._files[self._strip_protocol(path)]

    def modified(self, path: str) -> datetime:
        return datetime.fromtimestamp(0, UTC)

    def cat_file(self, path: str, start: int | None = None, end: int | None = None, **_: Any) -> bytes:
        if (whole := self._fetched.get(self._strip_protocol(path))) is not None:
            return whole[start:end]
        return bytes(self._store.cat_file(self.info(path)["name"], start=start, end=end))

    def _open(self, path: str, *_: Any, **__: Any) -> AbstractBufferedFile:
        return AbstractBufferedFile(self, path, cache_type="none")  # reading ahead would fetch unwanted columns


def attach_files(connection: DuckDBPyConnection, dataset: str) -> dict[str, list[str]]:
    """Each table's files, by names that `connection` can read. Listed once, so its queries all see the same rows."""
    try:
        filesystem, root = fsspec.url_to_fs(dataset, use_listings_cache=False)
        found = {table: filesystem.find(f"{root}/{table}", detail=True) for table in SCHEMAS}
    except Exception as error:  # each store's client has errors of its own
        raise NegfocusError(f"{dataset} cannot be listed: {error}. Check the address and your access to it.") from error
    files = {table: [path for path in sorted(paths) if path.endswith(".parquet")] for table, paths in found.items()}
    if missing := [f"{table}/" for table, paths in files.items() if not paths]:
        raise NegfocusError(
            f"{dataset} is not a dataset: there are no Parquet files in {', '.join(missing)}. "
            "Name the folder that negfocus annotate was given as --out."
        )
    if isinstance(filesystem, LocalFileSystem):
        return {table: [glob.escape(path) for path in paths] for table, paths in files.items()}
    details = {quote(path): found[table][path] for table, paths in files.items() for path in paths}
    connection.register_filesystem(listed := _Listed(filesystem, details))
    for table, paths in files.items():  # a run may be adding to the last written, and an object is read in pieces
        if latest := max(
            (one for one in paths if "LastModified" in found[table][one]),
            key=lambda one: found[table][one]["LastModified"],
            default=None,
        ):
            listed.fetch(quote(latest))
    return {table: [f"dataset://{quote(path)}" for path in paths] for table, paths in files.items()}
