"""From files, folders, globs and URLs to the list of files to read."""

import glob
import os
import posixpath
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from fsspec import AbstractFileSystem
from fsspec.implementations.local import LocalFileSystem

from negfocus.errors import NegfocusError
from negfocus_storage.folder import Stat, explained, locate

_PACKED = (".gz", ".tgz", ".bz2", ".xz", ".zst", ".zip", ".parquet")
_FILE_COST = 1024  # opening a file takes about as long as annotating this many bytes


@dataclass(frozen=True, slots=True)
class InputFile:
    source: str  # an absolute path or a URL
    size: int
    stamp: str

    @property
    def weight(self) -> int:
        """About how many bytes of text it holds."""
        return _FILE_COST + self.size * (4 if self.source.lower().endswith(_PACKED) else 1)


def check_inputs(patterns: Sequence[str]) -> None:
    """Fail on an input that names nothing, without walking any folder."""
    for pattern in patterns:
        with explained(f"read {pattern}"):
            _matches(pattern)


def list_inputs(patterns: Sequence[str], output: str) -> list[InputFile]:
    """Each file once, in order of name. Hidden files in a folder, and the output itself, are passed over."""
    resolve = cache(os.path.realpath)

    def source(filesystem: AbstractFileSystem, path: str) -> str:
        if not isinstance(filesystem, LocalFileSystem):
            return str(filesystem.unstrip_protocol(path))
        # Two ways to one folder are one input. A file keeps its own name, which gives its format.
        folder, name = posixpath.split(path)
        return posixpath.join(resolve(folder), name)

    filesystem, path = locate(output)
    inside_output = source(filesystem, f"{path.rstrip('/')}/")
    files: dict[str, InputFile] = {}
    seen: set[str] = set()
    for pattern in patterns:
        with explained(f"read {pattern}"):
            filesystem, matches = _matches(pattern)
            for info in (info for match in matches for info in _files_in(filesystem, match, seen)):
                name = source(filesystem, info["name"])
                if not name.startswith(inside_output):
                    files[name] = InputFile(name, *Stat.of(info))
    if not files:
        raise NegfocusError(f"There are no files in {', '.join(patterns)}.")
    return [files[name] for name in sorted(files)]


def still_exists(source: str) -> bool:
    """False only where the store says so: an error is not a deletion."""
    filesystem, path = locate(source)
    with explained(f"look for {source}"):
        try:
            filesystem.info(path)
        except (FileNotFoundError, NotADirectoryError):
            return False
    return True


def _matches(pattern: str) -> tuple[AbstractFileSystem, list[Mapping[str, Any]]]:
    """A name that exists is taken as it is, even if it looks like a glob."""
    if not pattern:
        raise NegfocusError("An input's name is empty.")
    filesystem, path = locate(pattern)
    try:
        info = filesystem.info(path)
    except FileNotFoundError:
        if not glob.has_magic(path):
            raise NegfocusError(f"The input {pattern} does not exist.") from None
    else:
        if info["type"] == "other":
            raise NegfocusError(f"The input {pattern} is a pipe or a device. Save its content to a file first.")
        return filesystem, [info]
    if isinstance(filesystem, LocalFileSystem):  # fsspec's own glob and find pass over links without a word
        matches = [_local_info(filesystem, name) for name in glob.glob(path, recursive=True)]  # noqa: PTH207
    else:
        fixed = posixpath.dirname(path[: min(path.index(mark) for mark in "*?[" if mark in path)])
        matches = [info for name, info in filesystem.glob(path, detail=True).items() if not _hidden(name, fixed)]
    if not matches:
        raise NegfocusError(f"Nothing matches the input {pattern}.")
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
