"""A dataset to rehearse on: it reads as the real one, and what is written to it is thrown away."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from negfocus_storage.dataset.layout import STAGED
from negfocus_storage.folder import Folder, Stat


@contextmanager
def overlaid(dataset: Folder, wanted: bool = True) -> Iterator[Folder]:
    if not wanted:
        yield dataset
        return
    with tempfile.TemporaryDirectory(prefix="negfocus-dry-run-") as scratch:
        yield _Overlay(dataset, scratch)


class _Overlay(Folder):
    """Every path of it lies in the temporary folder, its lock's too. Reads fall through to the real files."""

    def __init__(self, real: Folder, scratch: str) -> None:
        super().__init__(scratch, STAGED)
        self.url = real.url
        self._real, self._own = real, Folder(scratch, STAGED)
        self._hidden: set[str] = set()

    def _holder(self, name: str) -> Folder:
        return self._own if name in self._hidden or self._own.exists(name) else self._real

    def exists(self, name: str) -> bool:
        return self._holder(name).exists(name)

    def stat(self, name: str) -> Stat:
        return self._holder(name).stat(name)

    def open(self, name: str) -> IO[bytes]:
        return self._holder(name).open(name)

    def open_ranges(self, name: str) -> IO[bytes]:
        return self._holder(name).open_ranges(name)

    def read(self, name: str) -> bytes:
        return self._holder(name).read(name)

    def files(self, name: str) -> dict[str, Stat]:
        real = {file: stat for file, stat in self._real.files(name).items() if f"{name}/{file}" not in self._hidden}
        return real | self._own.files(name)

    def write(self, name: str, content: bytes) -> None:
        self._own.write(name, content)

    def move(self, name: str, to: str) -> None:
        if self._holder(name) is self._real:
            self._own.write(name, self._real.read(name))
        self._own.move(name, to)
        self.remove(name)

    def remove(self, name: str) -> None:
        self._own.remove(name)
        self._hidden.add(name)
