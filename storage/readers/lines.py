"""Lines of bounded length, with a look ahead, from a stream that may end in damage."""

import io
from collections import deque
from collections.abc import Callable

from negfocus_storage.readers import limits
from negfocus_storage.readers.open_file import BOM

_ENDS = ("\n", "\r")
# The text layer drops what it has gathered when the bytes under it fail, so a cut costs at most this much.
_PIECE = 32


class Lines:
    """Lines end at LF, CRLF or CR only, and keep their ends: U+2028 and the like are part of a record."""

    def __init__(self, text: io.TextIOWrapper) -> None:
        self.number = 0  # of the last line given
        self._text = text
        self._ahead: deque[str] = deque()
        self._damage: Exception | None = None
        self._start = True

    def next(self) -> str:
        """The next line; or "" at the end; or the start of a line that is over the limit, for `drop_rest`."""
        line = self._ahead.popleft() if self._ahead else ""
        if not line.endswith(_ENDS):
            line += self._read(self._text.readline, limits.RECORD_SIZE + 1)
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
        while piece and not piece.endswith(_ENDS):
            piece = self._read(self._text.readline, limits.MEGABYTE)
            quotes += piece.count('"')
        return quotes

    def preview(self, wanted: int, longest: int) -> list[str]:
        """The first lines that are not blank, which stay unread. It stops within a line that is too long."""
        filled: list[str] = []
        try:
            while len(filled) < wanted and (line := self._read(self._text.readline, longest)):
                if not line.isspace():
                    filled.append(line)
                if filled:
                    self._ahead.append(line)
                else:
                    self.number += line.endswith(_ENDS)
                if filled and (not line.endswith(_ENDS) or len(self._ahead) > longest):
                    break
        except Exception as error:  # raised in its turn, after the lines before it
            self._damage = error
        return filled

    def block(self, size: int) -> str:
        """About `size` characters, wherever the lines end."""
        pieces = list(self._ahead)
        self._ahead.clear()
        try:
            while size > 0 and (piece := self._read(self._text.read, _PIECE)):
                pieces.append(piece)
                size -= len(piece)
        except Exception as error:
            if not pieces:
                raise
            self._damage = error
        return "".join(pieces)

    def _read(self, read: Callable[[int], str], size: int) -> str:
        if self._damage:
            raise self._damage
        piece = read(size)
        if self._start:
            self._start = False
            return piece.removeprefix(BOM)
        return piece
