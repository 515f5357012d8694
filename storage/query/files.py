"""Finds a dataset's files, and holds them still for DuckDB and for their indexes, wherever they are."""

import os
import resource
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Any, TypeVar
from urllib.parse import quote

import fsspec
from duckdb import DuckDBPyConnection
from fsspec.implementations.local import LocalFileSystem
from fsspec.spec import AbstractBufferedFile

from negfocus.errors import NegfocusError
from negfocus_storage.folder import Stat, explained
from negfocus_storage.index.embedded import Read
from negfocus_storage.schema import SCHEMAS

T = TypeVar("T")
Listing = dict[str, list[dict[str, Any]]]  # by table, what the store says of each file

_SPARE_DESCRIPTORS = 512
_TRIES = 6


@dataclass(frozen=True, slots=True)
class File:
    name: str
    address: str  # by which DuckDB reads it
    size: int
    read: Read

    @property
    def is_held(self) -> bool:
        return self.address.startswith("/dev/fd/")


class Rewritten(NegfocusError):
    """A run replaced a file that could not be held open, while a query read it."""


def repeated_if_rewritten(query: Callable[[], T], may_repeat: Callable[[], bool] = lambda: True) -> T:
    for tried in range(1, _TRIES):
        try:
            return query()
        except Rewritten:
            if not may_repeat():
                raise
            time.sleep(0.1 * tried**2)
    return query()


class _Listed(fsspec.AbstractFileSystem):  # type: ignore[misc]
    """Listed files under a protocol of their own, for which DuckDB wants no extension.

    DuckDB asks for each file's existence, size and age at every query. The listing answers, so only reads are requests.
    """

    protocol = "dataset"
    cachable = False

    def __init__(self, store: fsspec.AbstractFileSystem, files: dict[str, dict[str, Any]]) -> None:
        super().__init__()
        self._store, self._files, self._fetched = store, files, dict[str, bytes]()
        self.rewritten: str | None = None  # a file that is no longer as it was listed

    def fetch(self, path: str) -> None:
        """From now on it is read from memory, whatever happens to it in the store."""
        with suppress(FileNotFoundError):  # with a range, s3fs makes one request and so gets one version
            self._fetched[path] = bytes(self._store.cat_file(self._files[path]["name"], start=0, end=1 << 40))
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
        info = self.info(path)
        try:
            with self._store.open(info["name"], cache_type="none", size=info["size"]) as file:
                file.details = info
                file.seek(start or 0)
                content = bytes(file.read(-1 if end is None else end - (start or 0)))
        except Exception:
            self._check(info)
            raise
        if not getattr(self._store, "local_expiry_check", False):
            self._check(info)
        return content

    def _check(self, info: dict[str, Any]) -> None:
        with suppress(FileNotFoundError):
            if Stat.of(self._store.info(info["name"])) == Stat.of(info):
                return
        self.rewritten = info["name"]
        raise OSError(f"{info['name']} has changed")

    def _open(self, path: str, *_: Any, **__: Any) -> AbstractBufferedFile:
        return AbstractBufferedFile(self, path, cache_type="none")  # reading ahead would fetch unwanted columns


@contextmanager
def attach_files(connection: DuckDBPyConnection, dataset: str) -> Iterator[dict[str, list[File]]]:
    """Each table's files. They are listed once, so that all queries of `connection` see the same rows."""
    # s3fs then compares the ETag of each answer with that in a file's details, which saves a request.
    checked = {"local_expiry_check": True} if dataset.startswith(("s3://", "s3a://")) else {}
    try:
        store, root = fsspec.url_to_fs(dataset, use_listings_cache=False, **checked)
        listing = {table: _list(store, f"{root}/{table}") for table in SCHEMAS}
    except Exception as error:  # each store's client has errors of its own
        raise NegfocusError(f"{dataset} cannot be listed: {error}. Check the address and your access to it.") from error
    if missing := [f"{table}/" for table, files in listing.items() if not files]:
        raise NegfocusError(
            f"{dataset} is not a dataset: there are no Parquet files in {', '.join(missing)}. "
            "Name the folder that negfocus annotate was given as --out."
        )
    if isinstance(store, LocalFileSystem) and _can_hold(sum(map(len, listing.values()))):
        with _held(listing) as files:
            yield files
    else:
        with _by_listing(connection, store, listing) as files:
            yield files


def _list(store: fsspec.AbstractFileSystem, folder: str) -> list[dict[str, Any]]:
    if isinstance(store, LocalFileSystem):  # only the names, which is many times quicker
        found = {path: {"name": path} for at, _, names in os.walk(folder) for path in (f"{at}/{one}" for one in names)}
    else:
        found = store.find(folder, detail=True)
    return [found[path] for path in sorted(found) if path.endswith(".parquet")]


def _can_hold(count: int) -> bool:
    """Whether this many files can be open at once, if the limit is raised as far as that takes."""
    (soft, hard), needed = resource.getrlimit(resource.RLIMIT_NOFILE), count + _SPARE_DESCRIPTORS
    try:
        if 0 <= soft < needed:
            resource.setrlimit(resource.RLIMIT_NOFILE, (needed, hard))
    except (ValueError, OSError):
        return False
    return os.path.isdir("/dev/fd")  # noqa: PTH112


@contextmanager
def _held(listing: Listing) -> Iterator[dict[str, list[File]]]:
    """A run replaces files and never changes one, so an open file stays as it was. DuckDB would open it many times."""

    def read(descriptor: int, start: int, end: int) -> bytes:
        return os.pread(descriptor, end - start, start)

    def hold(files: list[dict[str, Any]]) -> Iterator[File]:
        for name in (info["name"] for info in files):
            try:
                descriptors.append(descriptor := os.open(name, os.O_RDONLY))
            except FileNotFoundError:  # a run deletes only files that it has emptied
                continue
            except OSError as error:
                raise NegfocusError(f"Cannot read {name}: {error.strerror}.") from error
            yield File(name, f"/dev/fd/{descriptor}", os.fstat(descriptor).st_size, partial(read, descriptor))

    descriptors: list[int] = []
    try:
        yield {table: list(hold(files)) for table, files in listing.items()}
    finally:
        for descriptor in descriptors:
            os.close(descriptor)


@contextmanager
def _by_listing(
    connection: DuckDBPyConnection, store: fsspec.AbstractFileSystem, listing: Listing
) -> Iterator[dict[str, list[File]]]:
    def file(info: dict[str, Any]) -> File:
        path = quote(info["name"]).strip("/")
        return File(info["name"], f"dataset://{path}", listed.info(path)["size"], partial(listed.cat_file, path))

    every = (info if "size" in info else store.info(info["name"]) for files in listing.values() for info in files)
    with explained("list the dataset"):
        listed = _Listed(store, {quote(info["name"]).strip("/"): info for info in every})
    connection.register_filesystem(listed)
    for files in listing.values():  # a run may be adding to the last written, and an object is read in pieces
        if dated := [info for info in files if "LastModified" in info]:
            listed.fetch(quote(max(dated, key=lambda info: info["LastModified"])["name"]).strip("/"))
    try:
        yield {table: list(map(file, files)) for table, files in listing.items()}
    except Exception as error:
        if listed.rewritten:
            raise Rewritten(f"A run rewrote {listed.rewritten} while it was being read. Ask again.") from error
        raise
