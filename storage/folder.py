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
from negfocus_storage.urls import is_http, public_name, scrub

# What each store calls a file's version or time of change: S3 and HTTP, Azure, disks and SFTP, FTP, Hugging Face.
_MARKS = ("ETag", "etag", "mtime", "LastModified", "last_modified", "Last-Modified", "updated", "modify", "blob_id")
_HTTP_SILENCE_SECONDS = 120


class Stat(NamedTuple):
    size: int
    stamp: str  # changes when the content does; empty where the store cannot tell

    @classmethod
    def of(cls, info: Mapping[str, Any]) -> "Stat":
        mark = next((info[key] for key in _MARKS if info.get(key) is not None), None)
        size = info.get("size") or 0
        return cls(size, "" if mark is None else f"{size} {mark}")


def locate(url: str) -> tuple[fsspec.AbstractFileSystem, str]:
    """The file system and the path in it. Listings are never cached, since other processes write too."""
    if "://" not in url:
        return LocalFileSystem(), str(Path(url).expanduser().absolute())
    if is_http(url):
        return web(), url
    try:
        # An FTP connection that is kept for later times out, and its listings work only through their cache.
        fresh = {"skip_instance_cache": True} if url.startswith("ftp://") else {"use_listings_cache": False}
        filesystem, path = fsspec.url_to_fs(url, **fresh)
    except (ImportError, ValueError) as error:
        raise NegfocusError(scrub(f"{public_name(url)} cannot be opened: {error}")) from None
    return filesystem, path


def web(**session: Any) -> fsspec.AbstractFileSystem:
    import aiohttp

    # aiohttp would end any download after five minutes, and pass over the proxy variables.
    timeout = aiohttp.ClientTimeout(sock_connect=_HTTP_SILENCE_SECONDS, sock_read=_HTTP_SILENCE_SECONDS)
    session |= {"timeout": timeout, "trust_env": True}
    return fsspec.filesystem("http", client_kwargs=session, use_listings_cache=False)


def absolute(url: str) -> str:
    """A name that means the same place from any working folder."""
    return url if "://" in url else str(Path(url).expanduser().absolute())


@contextmanager
def explained(doing: str) -> Iterator[None]:
    """Report a store's failure plainly. Object stores raise their own errors for credentials and connections."""
    try:
        yield
    except Exception as error:
        clients = ("botocore", "aiohttp", "ftplib", "paramiko")
        if isinstance(error, OSError) or type(error).__module__.startswith(clients):
            message = f"Cannot {doing}: {getattr(error, 'strerror', None) or error}."
            # A traceback would show the cause's own message.
            raise NegfocusError(scrub(message)) from (error if scrub(message) == message else None)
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

    def open_ranges(self, name: str) -> IO[bytes]:
        """For reading here and there, where reading ahead would fetch what is not wanted."""
        file: IO[bytes] = self.fs.open(self.path(name), "rb", cache_type="none")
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
            (parent := Path(self.path(to)).parent).mkdir(parents=True, exist_ok=True)
            Path(self.path(name)).replace(self.path(to))
            _sync_folder(parent)
        else:
            self.fs.cp_file(self.path(name), self.path(to))
            self.remove(name)

    def remove(self, name: str) -> None:
        with suppress(FileNotFoundError):
            self.fs.rm_file(self.path(name))

    def remove_folder(self, name: str) -> None:
        """One that holds only files."""
        for file in self.files(name):
            self.remove(f"{name}/{file}")
        if self.is_local:
            with suppress(OSError):
                Path(self.path(name)).rmdir()


def _sync_folder(folder: Path) -> None:
    """Renames then outlast a power cut in the order in which they were made."""
    descriptor = os.open(folder, os.O_RDONLY)
    with suppress(OSError):  # not every network file system can
        os.fsync(descriptor)
    os.close(descriptor)
