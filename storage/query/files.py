"""Finds a dataset's files, and lets DuckDB read them wherever they are."""

import glob
from typing import Any

import fsspec
from duckdb import DuckDBPyConnection
from fsspec.implementations.dirfs import DirFileSystem
from fsspec.implementations.local import LocalFileSystem

from negfocus.errors import NegfocusError
from negfocus_storage.schema import SCHEMAS


class _Remote(DirFileSystem):  # type: ignore[misc]
    """The dataset's folder under a protocol of its own, for which DuckDB wants no extension."""

    protocol = "dataset"

    def open(self, path: str, *args: Any, **kwargs: Any) -> Any:
        # DuckDB asks for the ranges it needs. Reading ahead would fetch the columns that it skips.
        return super().open(self._strip_protocol(path), *args, **kwargs | {"cache_type": "none"})


def attach_files(connection: DuckDBPyConnection, dataset: str) -> dict[str, list[str]]:
    """Each table's files, by names that `connection` can read. Listed once, so its queries all see the same rows."""
    try:
        filesystem, root = fsspec.url_to_fs(dataset, use_listings_cache=False)
        found = {table: filesystem.find(f"{root}/{table}") for table in SCHEMAS}
    except Exception as error:  # each store's client has errors of its own
        raise NegfocusError(f"{dataset} cannot be listed: {error}. Check the address and your access to it.") from error
    files = {table: [path for path in paths if path.endswith(".parquet")] for table, paths in found.items()}
    if missing := [f"{table}/" for table, paths in files.items() if not paths]:
        raise NegfocusError(
            f"{dataset} is not a dataset: there are no Parquet files in {', '.join(missing)}. "
            "Name the folder that negfocus annotate was given as --out."
        )
    if isinstance(filesystem, LocalFileSystem):
        return {table: [glob.escape(path) for path in paths] for table, paths in files.items()}
    connection.register_filesystem(_Remote(root, filesystem))
    return {
        table: [f"dataset://{path.removeprefix(root).lstrip('/')}" for path in paths] for table, paths in files.items()
    }
