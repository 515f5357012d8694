"""Lines of bounded length, with a look ahead, from a text that may end in damage."""

import io
from collections import deque
from collections.abc import Iterator
from contextlib import suppress

from negfocus_storage.readers import limits

ENDS = ("\n", "\r")


class Lines:
    """Lines end at LF, CRLF or CR only, and keep their ends: U+2028 and the like are part of a record."""

    def __init__(self, pieces: Iterator[str]) -> None:
        self.number = 0  # of the last line given
        self._pieces = pieces
        self._newlines = io.IncrementalNewlineDecoder(None, translate=False)  # keeps a CRLF in one piece
        self._ahead: deque[str] = deque()  # lines, and parts of lines
        self._damage: Exception | None = None

    def next(self, longest: int = limits.RECORD_SIZE) -> str:
        """The next line; or "" at the end; or the start of a line that is longer, for `drop_rest`."""
        line = self._take(longest)
        self.number += 1
        return line

    def next_filled(self) -> str:
        while (line := self.next()).isspace():
            pass
        return line

    def put_back(self, line: str) -> None:
        self._ahead.appendleft(line)
        self.number -= 1

    def drop_rest(self, start: str) -> int:
        """Skips to the end of a line, and counts the quotation marks in all of it."""
        piece, quotes = start, start.count('"')
        while piece and not piece.endswith(ENDS):
            piece = self._take(limits.MEGABYTE)
            quotes += piece.count('"')
        return quotes

    def skip_blank(self) -> None:
        while self._has_more() and self._ahead[0].isspace():
            self.number += self._ahead.popleft().endswith(ENDS)

    def preview(self, wanted: int, longest: int) -> list[str]:
        """The next lines that are not blank, which stay unread. It stops within a line that is too long."""
        taken: list[str] = []
        filled: list[str] = []
        with suppress(Exception):  # damage is raised again in its turn, after the lines before it
            while len(filled) < wanted and len(taken) < longest and (line := self._take(longest)):
                taken.append(line)
                if not line.isspace():
                    filled.append(line[:longest])
                if len(line) >= longest:
                    break
        self._ahead.extendleft(reversed(taken))
        return filled

    def block(self, size: int) -> str:
        """About `size` characters, wherever the lines end."""
        parts: list[str] = []
        try:
            while size > 0 and self._has_more():
                parts.append(self._ahead.popleft())
                size -= len(parts[-1])
        except Exception:
            if not parts:
                raise
        return "".join(parts)

    def _take(self, longest: int) -> str:
        parts: list[str] = []
        try:
            while longest >= 0 and not (parts and parts[-1].endswith(ENDS)) and self._has_more():
                parts.append(self._ahead.popleft())
                longest -= len(parts[-1])
        except Exception:
            self._ahead.extend(parts)
            raise
        return "".join(parts)

    def _has_more(self) -> bool:
        while not self._ahead:
            if self._damage:
                raise self._damage
            try:
                piece = next(self._pieces, None)
            except Exception as error:
                piece, self._damage = None, error
            self._ahead.extend(io.StringIO(self._newlines.decode(piece or "", final=piece is None), newline=""))
            if piece is None and not self._damage:
                break
        return bool(self._ahead)
