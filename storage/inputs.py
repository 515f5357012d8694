"""From files, folders, globs and URLs to the list of files to read."""

import glob
import os
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from fsspec import AbstractFileSystem
from fsspec.implementations.local import LocalFileSystem

from negfocus.errors import NegfocusError
from negfocus_storage.folder import Stat, explained, locate
from negfocus_storage.urls import is_http, public_name, scrub

_PACKED = (".gz", ".tgz", ".bz2", ".xz", ".zst", ".zip", ".parquet")
_VARIABLE = re.compile(r"env:(\w+)")
_FILE_COST = 1024  # opening a file takes about as long as annotating this many bytes


@dataclass(frozen=True, slots=True)
class InputFile:
    source: str  # an absolute path, or a URL without its secrets
    size: int
    stamp: str
    secret_url: str | None = field(default=None, repr=False)  # what to open, if not `source`
    error: str | None = None  # why the server gave no answer about it

    @property
    def weight(self) -> int:
        """About how many bytes of text it holds."""
        return _FILE_COST + self.size * (4 if self.source.lower().endswith(_PACKED) else 1)


def describe_error(error: BaseException, secret_url: str | None = None) -> str:
    """Without secrets. fsspec calls every HTTP failure "not found", and keeps the real one as its cause."""
    if isinstance(error, FileNotFoundError) and error.__cause__ and is_http(str(error)):
        error = error.__cause__
    if status := _http_status(error):
        return f"The server answered {status} {getattr(error, 'message', '')}".rstrip() + "."
    text = f"{type(error).__name__}: {error}"
    return scrub(text.replace(secret_url, public_name(secret_url)) if secret_url else text)


def source_name(name: str) -> str:
    """What `source` calls a file or a folder, which need no longer exist."""
    if "://" in name and not name.startswith("file://"):
        return public_name(name).rstrip("/")
    path = Path(locate(name)[1])
    return str(path.resolve() if path.is_dir() else path.parent.resolve() / path.name)


def check_inputs(patterns: Sequence[str]) -> None:
    """Fail on an input that names nothing, without walking any folder."""
    for pattern in map(_from_environment, patterns):
        with explained(f"read {public_name(pattern)}"):
            _matches(pattern)


def list_inputs(patterns: Sequence[str], output: str) -> list[InputFile]:
    """Each file once, in order of name. Hidden files in a folder, and the output itself, are passed over."""
    resolve = cache(os.path.realpath)

    def address(filesystem: AbstractFileSystem, path: str, pattern: str) -> str:
        if isinstance(filesystem, LocalFileSystem):
            # Two ways to one folder are one input. A file keeps its own name, which gives its format.
            folder, name = posixpath.split(path)
            return posixpath.join(resolve(folder), name)
        if "host" in filesystem.storage_options:  # which fsspec's paths leave out
            return "{}://{}/{}".format(*urlsplit(pattern)[:2], path.lstrip("/"))
        return str(filesystem.unstrip_protocol(path))

    filesystem, path = locate(output)
    inside_output = address(filesystem, f"{path.rstrip('/')}/", output)
    found: dict[str, Mapping[str, Any]] = {}
    seen: set[str] = set()
    for pattern in map(_from_environment, patterns):
        with explained(f"read {public_name(pattern)}"):
            filesystem, matches = _matches(pattern)
            for info in (info for match in matches for info in _files_in(filesystem, match, seen)):
                if not (name := address(filesystem, info["name"], pattern)).startswith(inside_output):
                    found[name] = info
    if not found:
        raise NegfocusError(f"There are no files in {', '.join(map(public_name, patterns))}.")
    files: dict[str, InputFile] = {}
    for name, info in found.items():
        file = InputFile(public_name(name), *Stat.of(info), error=info.get("error"))
        while file.source in files:  # two logins may get different articles from one address
            file = replace(file, source=f"{public_name(name)}#{int(file.source.partition('#')[2] or 1) + 1}")
        files[file.source] = file if file.source == name else replace(file, secret_url=name)
    return [files[name] for name in sorted(files)]


class Absences:
    """Tells whether an input is definitely not there. An error is no answer, and nor is a folder without files."""

    def __init__(self) -> None:
        self._names = cache(self._list)
        self._has_files = cache(self._find_a_file)

    def is_gone(self, url: str) -> bool:
        try:
            return self._is_gone(url)
        except Exception:  # each store's client has errors of its own
            return False

    def is_in_doubt(self, url: str) -> bool:
        """Whether a file that is not gone is not to be seen either."""
        folder, _, name = url.rpartition("/")
        try:
            return not is_http(url) and name not in (self._names(folder or "/") or ())
        except Exception:
            return True

    def _is_gone(self, url: str) -> bool:
        if is_http(url):
            try:
                locate(url)[0].info(url)
            except FileNotFoundError as error:
                return _http_status(error.__cause__) in (404, 410)
            return False
        folder, _, name = url.rpartition("/")
        if folder.endswith(":/") or not name:  # a whole bucket or host
            return False
        if (names := self._names(folder or "/")) is None:
            return self._is_gone(folder)
        return name not in names and self._has_files(folder or "/")

    def _list(self, folder: str) -> set[str] | None:
        filesystem, path = locate(folder)
        try:
            names = os.listdir(path) if isinstance(filesystem, LocalFileSystem) else filesystem.ls(path, detail=False)  # noqa: PTH208
        except (FileNotFoundError, NotADirectoryError):
            return None
        return {posixpath.basename(name.rstrip("/")) for name in names}

    def _find_a_file(self, folder: str) -> bool:
        filesystem, path = locate(folder)
        return any(
            name and not _hidden(f"{parent}/{name}", path)
            for parent, _, files in filesystem.walk(path)
            for name in files
        )


def _http_status(error: BaseException | None) -> int | None:
    return getattr(error, "status", None) if type(error).__module__.startswith("aiohttp") else None


def _from_environment(pattern: str) -> str:
    """`env:NAME` keeps a URL's secrets out of a deployment's parameters."""
    if not (match := _VARIABLE.fullmatch(pattern)):
        return pattern
    if not (value := os.environ.get(match[1])):
        raise NegfocusError(f"The input {pattern} needs the environment variable {match[1]}, which is not set.")
    return value


def _matches(pattern: str) -> tuple[AbstractFileSystem, list[Mapping[str, Any]]]:
    """A name that exists is taken as it is, even if it looks like a glob."""
    if not pattern:
        raise NegfocusError("An input's name is empty.")
    filesystem, path = locate(pattern)
    shown = public_name(pattern)
    try:
        info = filesystem.info(path)
    except FileNotFoundError as error:
        if is_http(path) and "*" not in path.partition("?")[0]:  # a server that is down tonight holds up no other
            return filesystem, [{"name": path, "type": "file", "error": describe_error(error)}]
        if not glob.has_magic(path):
            raise NegfocusError(f"The input {shown} does not exist.") from None
    else:
        if info["type"] == "other":
            raise NegfocusError(f"The input {shown} is a pipe or a device. Save its content to a file first.")
        return filesystem, [info]
    if isinstance(filesystem, LocalFileSystem):  # fsspec's own glob and find pass over links without a word
        matches = [_local_info(filesystem, name) for name in glob.glob(path, recursive=True)]  # noqa: PTH207
    else:
        fixed = posixpath.dirname(path[: min(path.index(mark) for mark in "*?[" if mark in path)])
        matches = [info for name, info in filesystem.glob(path, detail=True).items() if not _hidden(name, fixed)]
    if not matches:
        raise NegfocusError(f"Nothing matches the input {shown}.")
    return filesystem, matches


def _files_in(filesystem: AbstractFileSystem, match: Mapping[str, Any], seen: set[str]) -> Iterator[Mapping[str, Any]]:
    if match["type"] == "file":
        yield match
    elif not isinstance(filesystem, LocalFileSystem):
        for name, info in filesystem.find(match["name"], detail=True).items():
            if not name.endswith("/") and not _hidden(name, match["name"]):
                yield info
    elif match["type"] == "directory" and (folder := os.path.realpath(match["name"])) not in seen:
        seen.add(folder)  # links may lead in a circle
        for entry in os.scandir(folder):
            if not entry.name.startswith("."):
                yield from _files_in(filesystem, _local_info(filesystem, entry.path), seen)


def _local_info(filesystem: AbstractFileSystem, path: str) -> Mapping[str, Any]:
    """A broken link counts as a file, so that failing to read it is reported. A file that has just gone does not."""
    try:
        info: Mapping[str, Any] = filesystem.info(path)
    except FileNotFoundError:
        return {"name": path, "type": "file" if os.path.lexists(path) else "gone"}
    return info


def _hidden(path: str, root: str) -> bool:
    return "/." in path[len(root.rstrip("/")) :]
