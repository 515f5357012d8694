"""Replacements in a text, and where a span of the result came from."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from negfocus.spans import Span


class Edit(NamedTuple):
    start: int
    end: int
    new: str = ""


class Edits:
    """Of edits that overlap, the first counts."""

    def __init__(self, edits: Iterable[Edit]) -> None:
        self._edits: list[Edit] = []
        self._starts: list[int] = []  # in the result
        shift = done = 0
        for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
            if edit.start >= done:
                self._edits.append(edit)
                self._starts.append(edit.start + shift)
                shift += len(edit.new) - (edit.end - edit.start)
                done = edit.end

    def apply(self, text: str) -> str:
        pieces: list[str] = []
        done = 0
        for start, end, new in self._edits:
            pieces += (text[done:start], new)
            done = end
        return "".join([*pieces, text[done:]])

    def source(self, span: Span) -> Span:
        """A span that starts or ends inside a replacement takes in all that was replaced."""
        start, end = span.start, span.end
        if at := bisect_right(self._starts, start):
            edit, past = self._past(at - 1, start)
            start = edit.start if past < 0 else edit.end + past
        if at := bisect_left(self._starts, end):
            edit, past = self._past(at - 1, end)
            end = edit.end + max(past, 0)
        return Span(start, max(start, end))

    def _past(self, number: int, place: int) -> tuple[Edit, int]:
        edit = self._edits[number]
        return edit, place - self._starts[number] - len(edit.new)
