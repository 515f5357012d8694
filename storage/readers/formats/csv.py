"""CSV and TSV. The header is the line, and the delimiter the one, that gives the most known field names."""

import csv
from collections.abc import Iterator
from itertools import takewhile

from negfocus_storage.readers import limits
from negfocus_storage.readers.fields import absent_choice, match_fields, no_text_field, to_record
from negfocus_storage.readers.lines import Lines
from negfocus_storage.readers.open_file import OpenFile, Outcomes
from negfocus_storage.readers.records import Record, Reject, Unreadable

_DELIMITERS = "\t,;|"  # a file of one column gets the first, which is the rarest in prose
_HEADER_LINES = 30
_LONGEST_HEADER = 100_000


def read(file: OpenFile) -> Outcomes:
    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_SIZE))
    lines = Lines(file.text())
    if not (top := lines.preview(_HEADER_LINES, _LONGEST_HEADER)):
        lines.next()  # raises any damage
        return
    header, delimiter = _find_header(top, file)
    while lines.next() not in (header, ""):
        pass
    names = _cells(header, delimiter)
    warning = absent_choice(names, file.options)
    for number, row in enumerate(_rows(lines, delimiter, len(names)), lines.number + 1):
        if isinstance(row, Unreadable):
            yield file.reject(f"row {number}", row)
        elif any(map(str.strip, row)) and row != names:  # files joined end to end repeat their header
            yield _record(file, f"row {number}", names, row, warning)


def _find_header(top: list[str], file: OpenFile) -> tuple[str, str]:
    if len(top[0]) >= _LONGEST_HEADER:
        raise Unreadable("limit", f"The header is longer than the limit of {_LONGEST_HEADER:,} characters.")
    # A line inside a cell of many lines is prose, whatever words it holds.
    below = takewhile(lambda line: len(line) < _LONGEST_HEADER and line.count('"') % 2 == 0, top[1:])
    splits = {(line, delimiter): _cells(line, delimiter) for line in (top[0], *below) for delimiter in _DELIMITERS}

    def likeness(way: tuple[str, str]) -> tuple[int, bool, bool]:
        names = splits[way]
        if any("\t" in name.strip() for name in names):
            return -1, False, False
        matches = match_fields(names, file.options)
        return len(matches), len(names) > 1, "text" in matches  # width counts, since a title may be just "Article"

    best = max(splits, key=likeness)
    if "text" not in match_fields(splits[best], file.options):
        file.check_decoded(best[0])
        raise no_text_field(splits[best], file.options)
    return best


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))


def _rows(lines: Lines, delimiter: str, width: int) -> Iterator[list[str] | Unreadable]:
    while first := lines.next():
        taken: list[str] = []
        start = lines.number
        try:
            # A space before an opening quotation mark is padding; in an unquoted cell it is part of the text.
            padded = delimiter != "\t" and f'{delimiter} "' in first.partition('"')[0] + '"'
            yield next(
                csv.reader(_taking(first, lines, taken), delimiter=delimiter, strict=True, skipinitialspace=padded)
            )
        except _Oversize:
            yield limits.too_large("row")
            _drop_row(lines, taken)
        except csv.Error:
            unquoted = [line.rstrip("\r\n").split(delimiter) for line in taken]
            if delimiter == "\t" and all(len(row) == width or row == [""] for row in unquoted):
                yield from unquoted  # TSV often has no quoting, and an article may open with a quotation
                continue
            if len(taken) > 1 and len(_cells(taken[-1], delimiter)) == width and '"' in taken[-1]:
                lines.put_back(taken.pop())  # the next row, whose first quotation mark closed the open cell
            end = start + len(taken) - 1
            where = f"line {start}" if start == end else f"lines {start} to {end}"
            yield Unreadable("malformed", f"A quotation mark is stray or never closed, so {where} could not be read.")


class _Oversize(Exception):
    pass


def _taking(line: str, lines: Lines, taken: list[str]) -> Iterator[str]:
    size = 0
    while line:
        taken.append(line)
        if (size := size + len(line)) > limits.RECORD_SIZE:
            raise _Oversize
        yield line
        line = lines.next()


def _drop_row(lines: Lines, taken: list[str]) -> None:
    quotes = sum(line.count('"') for line in taken[:-1]) + lines.drop_rest(taken[-1])
    while quotes % 2 and (line := lines.next()):
        quotes += lines.drop_rest(line)


def _record(file: OpenFile, part: str, names: list[str], row: list[str], warning: str | None) -> Record | Reject:
    try:
        file.check_decoded("".join(row))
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
