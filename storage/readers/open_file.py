"""What a format's reader is given."""

import codecs
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass

from negfocus_storage.readers.records import ReadOptions, Record, Reject, Unreadable
from negfocus_storage.readers.streams import SourceFile

Outcomes = Iterator[Record | Reject]

BOM = "\ufeff"
SURROGATE = re.compile("[\ud800-\udfff]")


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

    @property
    def encoding(self) -> str:
        return self.options.encoding or "utf-8"

    def text(self) -> io.TextIOWrapper:
        """The text, newlines untouched. Bytes that do not decode become surrogates, so they spoil one record only."""
        self.check_start()
        return io.TextIOWrapper(self.stream, self.encoding, errors="surrogateescape", newline="")

    def check_start(self) -> None:
        if codecs.lookup(self.encoding).name == "utf-8" and b"\0" in self.stream.peek(4)[:4]:
            raise undecodable(self.encoding)  # zero bytes are valid UTF-8, but no text starts with them

    def check_decoded(self, text: str) -> None:
        if has_surrogate(text):
            raise undecodable(self.encoding)


def has_surrogate(text: str) -> bool:
    return not text.isascii() and SURROGATE.search(text) is not None


def undecodable(encoding: str) -> Unreadable:
    return Unreadable(
        "encoding", f"The text is not valid {encoding}. Name its encoding with --encoding, such as cp1252 or utf-16."
    )
