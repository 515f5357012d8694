"""CSV and TSV, with quotation marks doubled as is usual, or escaped by a backslash as Spark does."""

import csv
import re
from collections.abc import Iterator

from negfocus_storage.readers import limits
from negfocus_storage.readers.charsets import check_decoded
from negfocus_storage.readers.fields import absent_choice, to_record
from negfocus_storage.readers.header import read_header
from negfocus_storage.readers.lines import ENDS, Lines
from negfocus_storage.readers.open_file import OpenFile, Outcomes
from negfocus_storage.readers.records import Record, Reject, Unreadable
from negfocus_storage.readers.streams import cut_short

_ESCAPE = re.compile(r'\\(["\\])')


def read(file: OpenFile) -> Outcomes:
    return read_table(file, file.lines())


def read_table(file: OpenFile, lines: Lines) -> Outcomes:
    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_SIZE))
    header, above = read_header(lines, file.options)
    names = header.names
    warning = absent_choice(names, file.options)
    for number, row in enumerate(_Rows(lines, header.delimiter, len(names)), above + 1):
        if isinstance(row, Unreadable):
            yield file.reject(f"row {number}", row)
        elif any(map(str.strip, row)) and not _repeats(row, names):
            yield _record(file, f"row {number}", names, row, warning)


class _Oversize(Exception):
    pass


class _Rows:
    def __init__(self, lines: Lines, delimiter: str, width: int) -> None:
        self._lines = lines
        self._delimiter = delimiter
        self._width = width
        self._taken: list[str] = []  # the lines of the row in hand
        self._escaped = False  # whether the last row with a \" in it had to be read as escaped
        self._ragged = False  # whether a row has left out its last cells

    def __iter__(self) -> Iterator[list[str] | Unreadable]:
        while first := self._lines.next():
            start = self._lines.number
            try:
                row = self._row(first)
            except _Oversize:
                yield limits.too_large("row")
                self._drop_row()
                continue
            if row is None:
                yield from self._misquoted(start)
            elif len(row) >= self._width or first.isspace():
                yield row
            elif self._ragged or self._taken[-1].endswith(ENDS):
                self._ragged = True
                yield row
            else:
                yield cut_short()

    def _row(self, first: str) -> list[str] | None:
        likely = self._escaped and '\\"' in first
        row = self._parse(first, likely)
        if (row is not None and len(row) == self._width) or not any('\\"' in line for line in self._taken):
            return row
        if (row := self._again(not likely)) is not None and len(row) == self._width:
            self._escaped = not likely
            return row
        return self._again(likely)

    def _again(self, escaped: bool) -> list[str] | None:
        for line in reversed(self._taken[1:]):
            self._lines.put_back(line)
        return self._parse(self._taken[0], escaped)

    def _parse(self, first: str, escaped: bool) -> list[str] | None:
        # A space before an opening quotation mark is padding; in an unquoted cell it is part of the text.
        padded = self._delimiter != "\t" and f'{self._delimiter} "' in first.partition('"')[0] + '"'
        lines = map(_unescaped, self._taking(first)) if escaped else self._taking(first)
        try:
            return next(csv.reader(lines, delimiter=self._delimiter, strict=True, skipinitialspace=padded))
        except csv.Error:
            return None

    def _taking(self, line: str) -> Iterator[str]:
        self._taken, size = [], 0
        while line:
            self._taken.append(line)
            if (size := size + len(line)) > limits.RECORD_SIZE:
                raise _Oversize
            yield line
            line = self._lines.next()

    def _misquoted(self, start: int) -> Iterator[list[str] | Unreadable]:
        taken = self._taken
        unquoted = [line.rstrip("\r\n").split(self._delimiter) for line in taken]
        if self._delimiter == "\t" and all(len(row) == self._width or row == [""] for row in unquoted):
            yield from unquoted  # TSV often has no quoting, and an article may open with a quotation
            return
        last = next(csv.reader(taken[-1:], delimiter=self._delimiter, skipinitialspace=True))
        if len(taken) > 1 and len(last) == self._width and '"' in taken[-1]:
            self._lines.put_back(taken.pop())  # the next row, whose first quotation mark closed the open cell
        end = start + len(taken) - 1
        where = f"line {start}" if start == end else f"lines {start} to {end}"
        yield Unreadable("malformed", f"A quotation mark is stray or never closed, so {where} could not be read.")

    def _drop_row(self) -> None:
        quotes = sum(line.count('"') for line in self._taken[:-1]) + self._lines.drop_rest(self._taken[-1])
        while quotes % 2 and (line := self._lines.next()):
            quotes += self._lines.drop_rest(line)


def _unescaped(line: str) -> str:
    """Not the csv module's `escapechar`, which also drops a backslash that escapes nothing."""
    return _ESCAPE.sub(lambda match: '""' if match[1] == '"' else "\\", line)


def _repeats(row: list[str], names: list[str]) -> bool:
    """Files joined end to end repeat their header, byte-order mark and all."""
    return row[1:] == names[1:] and row[0].lstrip("\ufeff").strip('"') == names[0]


def _record(file: OpenFile, part: str, names: list[str], row: list[str], warning: str | None) -> Record | Reject:
    try:
        check_decoded("".join(row), file.options)
        if any(map(str.strip, row[len(names) :])):
            raise Unreadable(
                "malformed",
                f"The row has {len(row)} cells and the header {len(names)}. Put its text in quotation marks.",
            )
    except Unreadable as problem:
        return file.reject(part, problem)
    fields: dict[str, str] = {}
    for name, cell in zip(names, row + [""] * len(names), strict=False):
        fields[name] = fields.get(name) or cell
    return to_record(file, part, fields, warning)
