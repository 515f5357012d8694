"""A folder on disk or in an object store, whose files only ever appear whole."""

import hashlib
import os
import posixpath
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

import fsspec
from fsspec.implementations.local import LocalFileSystem

from negfocus.errors import NegfocusError


class Stat(NamedTuple):
    size: int
    stamp: str  # changes when the content does; empty where the store cannot tell

    @classmethod
    def of(cls, info: Mapping[str, Any]) -> "Stat":
        marks = ("ETag", "etag", "mtime", "LastModified", "last_modified", "Last-Modified", "updated")
        mark = next((info[key] for key in marks if info.get(key) is not None), None)
        size = info.get("size") or 0
        return cls(size, "" if mark is None else f"{size} {mark}")


def locate(url: str) -> tuple[fsspec.AbstractFileSystem, str]:
    """The file system and the path in it. Listings are never cached, since other processes write too."""
    if "://" not in url:
        return LocalFileSystem(), str(Path(url).expanduser().absolute())
    try:
        filesystem, path = fsspec.url_to_fs(url, use_listings_cache=False)
    except (ImportError, ValueError) as error:
        raise NegfocusError(f"{url} cannot be opened: {error}") from None
    return filesystem, path


def absolute(url: str) -> str:
    """A name that means the same place from any working folder."""
    return url if "://" in url else str(Path(url).expanduser().absolute())


@contextmanager
def explained(doing: str) -> Iterator[None]:
    """Report a store's failure plainly. Object stores raise their own errors for credentials and connections."""
    try:
        yield
    except Exception as error:
        if isinstance(error, OSError) or type(error).__module__.startswith(("botocore", "aiohttp")):
            raise NegfocusError(f"Cannot {doing}: {getattr(error, 'strerror', None) or error}.") from error
        raise


class Folder:
    """Names are relative and use `/`. Half-written files lie in `scratch`, out of any reader's sight."""

    def __init__(self, url: str, scratch: str) -> None:
        self.url = absolute(url).rstrip("/") or "/"
        self.fs, self._root = locate(self.url)
        self.is_local = isinstance(self.fs, LocalFileSystem)
        self._scratch = scratch

    def path(self, name: str) -> str:
        return posixpath.join(self._root, name)

    def exists(self, name: str) -> bool:
        return bool(self.fs.exists(self.path(name)))

    def stat(self, name: str) -> Stat:
        return Stat.of(self.fs.info(self.path(name)))

    def files(self, name: str) -> dict[str, Stat]:
        """The files directly in a subfolder, which need not exist."""
        try:
            listing = self.fs.ls(self.path(name), detail=True)
        except FileNotFoundError:
            return {}
        return {posixpath.basename(info["name"]): Stat.of(info) for info in listing if info["type"] == "file"}

    def open(self, name: str) -> IO[bytes]:
        file: IO[bytes] = self.fs.open(self.path(name), "rb")
        return file

    def read(self, name: str) -> bytes:
        return bytes(self.fs.cat_file(self.path(name)))

    def sha256(self, name: str) -> str:
        with self.open(name) as file:
            digest = hashlib.sha256()
            while block := file.read(1 << 20):
                digest.update(block)
        return digest.hexdigest()

    def write(self, name: str, content: bytes) -> None:
        if not self.is_local:
            self.fs.pipe_file(self.path(name), content)
            return
        partial = f"{self._scratch}/{uuid.uuid4().hex}.partial"
        Path(self.path(self._scratch)).mkdir(parents=True, exist_ok=True)
        try:
            with Path(self.path(partial)).open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            self.move(partial, name)
        finally:
            self.remove(partial)

    def move(self, name: str, to: str) -> None:
        """Replace `to` in one step."""
        if self.is_local:
            Path(self.path(to)).parent.mkdir(parents=True, exist_ok=True)
            Path(self.path(name)).replace(self.path(to))
        else:
            self.fs.cp_file(self.path(name), self.path(to))
            self.remove(name)

    def remove(self, name: str) -> None:
        with suppress(FileNotFoundError):
            self.fs.rm_file(self.path(name))
