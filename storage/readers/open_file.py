"""What a format's reader is given."""

import io
from collections.abc import Iterator
from dataclasses import dataclass

from negfocus_storage.readers.charsets import decode_stream
from negfocus_storage.readers.lines import Lines
from negfocus_storage.readers.records import ReadOptions, Record, Reject, Unreadable
from negfocus_storage.readers.streams import SourceFile

Outcomes = Iterator[Record | Reject]


@dataclass(frozen=True, slots=True)
class OpenFile:
    """A file, or a member of an archive, open and decompressed."""

    source: str
    stream: io.BufferedReader
    options: ReadOptions
    origin: SourceFile
    within: tuple[str, ...] = ()  # the members that lead to it

    def place(self, part: str | None = None) -> str:
        return ", ".join(self.within if part is None else (*self.within, part)) or "file"

    def reject(self, part: str | None, problem: Unreadable) -> Reject:
        return problem.at(self.source, self.place(part))

    def lines(self) -> Lines:
        return Lines(decode_stream(self.stream, self.options))
