"""What the readers of zip and tar archives share."""

import io
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import IO

from negfocus_storage.readers import limits
from negfocus_storage.readers.files import is_marker, read_file
from negfocus_storage.readers.open_file import OpenFile, Outcomes
from negfocus_storage.readers.records import Unreadable, encodable
from negfocus_storage.readers.streams import Unpacked


class Members:
    """Reads an archive's members as streams. A member's name is only ever a label."""

    def __init__(self, archive: OpenFile) -> None:
        if len(archive.within) >= limits.ARCHIVE_NESTING:
            raise Unreadable("limit", f"Archives are nested deeper than the limit of {limits.ARCHIVE_NESTING}.")
        self._archive = archive
        self._seen: Counter[str] = Counter()

    def read(self, name: str, open_member: Callable[[], IO[bytes]]) -> Outcomes:
        """`open_member` raises `Unreadable` to refuse its member."""
        if _is_hidden(name) or is_marker(name):
            return
        label = self._label(name)
        try:
            member = open_member()
        except Unreadable as problem:
            yield self._archive.reject(label, problem)
            return
        with member:
            stream: io.BufferedReader = io.BufferedReader(Unpacked(member, self._archive.origin))
            yield from read_file(replace(self._archive, stream=stream, within=(*self._archive.within, label)), name)

    def _label(self, name: str) -> str:
        """An archive may hold one name twice."""
        label = name = encodable(name[-limits.MEMBER_NAME :])
        while label in self._seen:
            self._seen[name] += 1
            label = f"{name} ({self._seen[name]})"
        self._seen[label] = 1
        return label


def _is_hidden(name: str) -> bool:
    return any(part == "__MACOSX" or (part.startswith(".") and part not in (".", "..")) for part in name.split("/"))
