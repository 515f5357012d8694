"""A table's header: the row, and the delimiter, that give the most known field names with no article above them."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass

from negfocus_storage.readers.charsets import check_decoded
from negfocus_storage.readers.fields import match_fields, no_text_field
from negfocus_storage.readers.lines import Lines
from negfocus_storage.readers.records import ReadOptions, Unreadable

_DELIMITERS = "\t,;|"  # a file of one column gets the first, which is the rarest in prose
_LINES = 30
_LONGEST = 100_000
_SENTENCE_END = re.compile(r"""[.!…]["'”’)]?$""")
_NO_NAME = re.compile(r"^[\W\d]+$|[\t,;|]|[.!?]$")


@dataclass(frozen=True, slots=True)
class Header:
    """A row that may be the header."""

    names: list[str]
    delimiter: str
    above: list[list[str]]  # the rows above it, without their blank cells
    lines: int  # how many lines that are not blank it takes, with those rows

    @property
    def filled(self) -> list[str]:
        return [name.strip() for name in self.names if name.strip()]


def read_header(lines: Lines, options: ReadOptions) -> tuple[Header, int]:
    """Reads up to the end of the header, and gives its row's number as a spreadsheet would."""
    top = lines.preview(_LINES, _LONGEST)
    if not top:
        lines.next_filled()  # raises any damage
        raise Unreadable("empty", "The file holds no articles.")
    if len(top[0]) >= _LONGEST:
        raise Unreadable("limit", f"The header is longer than the limit of {_LONGEST:,} characters.")
    rows = [row for delimiter in _DELIMITERS for row in _rows(top, delimiter)]
    rows.sort(key=lambda row: len(row.above))
    if not (possible := [row for row in rows if "text" in match_fields(row.names, options) and _fits(row, options)]):
        check_decoded(top[0], options)
        raise _no_text(rows, options)
    header = max(possible, key=lambda row: _likeness(row, options))
    for _ in range(header.lines):
        lines.next_filled()
    return header, lines.number - (header.lines - len(header.above) - 1)


def is_tab_separated(lines: Lines, options: ReadOptions) -> bool:
    """Whether a text opens with a header of several names, and goes on in rows of the same width."""
    top = lines.preview(_LINES, _LONGEST)
    if not any("\t" in line for line in top):
        return False
    rows = list(_rows(top, "\t"))
    for at, row in enumerate(rows):
        if len(row.filled) > 1:
            if "text" in match_fields(row.names, options):
                return _fits(row, options) and not any(map(_is_prose, (cell for up in row.above[1:] for cell in up)))
            below = rows[at + 1 : -1] or rows[at + 1 :]  # the preview may end inside the last
            return all(map(_is_name, row.filled)) and {len(each.names) for each in rows[:at] + below} == {
                len(row.names)
            }
    return False


def _rows(top: list[str], delimiter: str) -> Iterator[Header]:
    csv.field_size_limit(max(csv.field_size_limit(), _LINES * _LONGEST))
    reader = csv.reader(top, delimiter=delimiter, skipinitialspace=True)
    above: list[list[str]] = []
    for names in reader:
        yield (row := Header(names, delimiter, above, reader.line_num))
        above = [*above, row.filled]


def _fits(row: Header, options: ReadOptions) -> bool:
    """A cell that happens to read "text" does not make its row the header: the rows above it would vanish."""
    if any("\t" in name for name in row.filled):
        return False
    several = len(match_fields(row.names, options)) > 1
    if not row.above:
        return several or not any(map(_is_prose, row.filled))
    as_wide = [cells for cells in row.above if len(cells) >= len(row.filled)]
    if any(_is_prose(cell) for cells in (row.filled, *as_wide) for cell in cells):
        return False
    return several or (all(map(_is_name, row.filled)) and len(as_wide) <= (len(row.filled) == 1))


def _likeness(row: Header, options: ReadOptions) -> tuple[int, bool]:
    return len(match_fields(row.names, options)), len(row.filled) > 1  # width counts, since a title may be "Article"


def _no_text(rows: list[Header], options: ReadOptions) -> Unreadable:
    named = [row for row in rows if _fits(row, options) and all(map(_is_name, row.filled))]
    first = [row for row in rows if not row.above]
    names_nothing = not any(match_fields(row.names, options) for row in first)
    if not named and (names_nothing or any(_is_prose(cell) for row in first for cell in row.filled)):
        return Unreadable(
            "field",
            "The file has no header: its first row does not name the columns. "
            "Add one that does, with text for the articles' column.",
        )
    best = max(named or first, key=lambda row: _likeness(row, options))
    return no_text_field(best.names, options)


def _is_prose(cell: str) -> bool:
    words = len(cell.split())
    return words > 15 or (words > 3 and _SENTENCE_END.search(cell) is not None)


def _is_name(cell: str) -> bool:
    return len(cell.split()) <= 5 and not _NO_NAME.search(cell)
