"""A spreadsheet for people: a row for each negation, in plain words."""

import datetime
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from negfocus.display import glossary
from negfocus.display.marking import Piece
from negfocus_storage.export import Row
from negfocus_storage.query.marking import marked, web_link

# Excel's own limits. It counts a cell in UTF-16, in which a character may take two places.
_CELL_CHARACTERS, _MOST_LINKS, _LINK_CHARACTERS, _FIRST_DAY = 32_767 // 2, 65_530, 2_079, datetime.date(1900, 3, 1)
_PEEKED_ROWS, _MOST_FIELDS = 5_000, 20


@dataclass(frozen=True, slots=True)
class _Link:
    address: str


@dataclass(frozen=True, slots=True)
class _Column:
    heading: str
    width: int
    value: Callable[[Row], Any]
    meaning: str = ""


def _implied(row: Row) -> str | None:
    """With its speaker, since a cell is copied alone."""
    return row["affirmative"] and (f"{row['speaker'] or 'The sentence'} implies: {row['affirmative']}")


def _link(row: Row) -> _Link | str | None:
    return _Link(address) if (address := web_link(row)) else row["url"]


_COLUMNS = (
    _Column("Date", 11, lambda row: row["published"]),
    _Column("Speaker", 20, lambda row: row["speaker"], "Who makes the statement. Empty where no speaker was found."),
    _Column("Sentence", 60, marked, f"Bold is {glossary.MARKS['focus']}, and red is {glossary.MARKS['cue']}."),
    _Column("Implied", 36, _implied, "A model's reading of the statement. It is neither a quotation nor a fact."),
    _Column("Instead", 26, lambda row: row["instead"], "The article's own words for what holds instead."),
    _Column("Carried by", 22, lambda row: "; ".join(row["carried_by"]), "The outlets that printed it, earliest first."),
    _Column("Outlets", 10, lambda row: row["outlets"] or None, "How many those are."),
    _Column("Headline", 32, lambda row: row["title"]),
    _Column("Link", 24, _link),
    _Column("Sentence before", 48, lambda row: row["before"]),
    _Column("Sentence after", 48, lambda row: row["after"]),
    _Column("Focus", 24, lambda row: row["focus_text"], "The bold words."),
    _Column("Focus tells", 18, lambda row: glossary.role_meaning(row["focus_role"]), "Their part in the statement."),
    _Column("Verb", 12, lambda row: row["verb_lemma"], "The verb or noun that is negated."),
    _Column("Kind of cue", 13, lambda row: row["cue_kind"], "How it is negated."),
    _Column("Mood", 12, lambda row: row["mood"], "Only assert marks a statement. A question, for one, denies nothing."),
    _Column("Focus confidence", 13, lambda row: row["focus_confidence"], "How likely the bold words are to be right."),
    _Column("Implied confidence", 13, lambda row: row["affirmative_confidence"], "The same for what is implied."),
)
_IDS = (
    _Column("Article id", 18, lambda row: row["doc_id"]),
    _Column("Negation id", 35, lambda row: row["negation_id"], "The row's negation_id in the dataset."),
)


def write_xlsx(rows: Iterable[Row], path: Path) -> None:
    rows = iter(rows)
    first = list(islice(rows, _PEEKED_ROWS))
    columns = [*_COLUMNS, *_field_columns(first), *_IDS]
    try:
        with Workbook(path, {"constant_memory": True, "use_zip64": len(first) == _PEEKED_ROWS}) as book:
            _Sheet(book, "Negations", columns).fill(chain(first, rows))
            key = [_Column("Column", 20, lambda row: row["name"]), _Column("Meaning", 90, lambda row: row["meaning"])]
            _Sheet(book, "Key", key).fill({"name": c.heading, "meaning": c.meaning} for c in columns if c.meaning)
    except FileCreateError as error:
        raise OSError(str(error)) from error


def _field_columns(first: list[Row]) -> list[_Column]:
    """Headings are written before the later rows are known, so fields that only those have share a column."""
    names = [name for name, _ in Counter(name for row in first for name in row["meta"] or ()).most_common()]

    def field(name: str) -> _Column:
        return _Column(name, 18, lambda row: (row["meta"] or {}).get(name), "A field of the input.")

    def others(row: Row) -> str:
        return "\n".join(f"{name}: {value}" for name, value in (row["meta"] or {}).items() if name not in own)

    own = names[:_MOST_FIELDS]
    may_have_others = len(names) > _MOST_FIELDS or len(first) == _PEEKED_ROWS
    return [*map(field, own), *[_Column("Other fields", 30, others)] * may_have_others]


class _Sheet:
    def __init__(self, book: Workbook, name: str, columns: list[_Column]) -> None:
        self._sheet, self._columns, self._links = book.add_worksheet(name), columns, 0
        text = {"text_wrap": True, "quote_prefix": True}  # the prefix keeps "=1+1" text when the cell is edited
        styles: dict[str, dict[str, Any]] = {
            "text": text,
            "heading": text | {"bold": True, "bg_color": "#E4E9F0", "bottom": 1},
            "link": {"font_color": "#1B5A9B", "underline": 1, "text_wrap": True},
            "date": {"num_format": "yyyy-mm-dd", "align": "left"},
            "share": {"num_format": "0%", "align": "center"},
            "count": {"align": "center"},
        }
        self._styles = {name: book.add_format(style | {"valign": "top"}) for name, style in styles.items()}
        self._fonts = {
            (focus, cue): book.add_format({"bold": focus} | ({"font_color": "#A8321F"} if cue else {}))
            for focus in (False, True)
            for cue in (False, True)
        }

    def fill(self, rows: Iterable[Row]) -> None:
        for index, column in enumerate(self._columns):
            self._sheet.set_column(index, index, column.width)
            self._write_text(0, index, column.heading, "heading")
        number = 0
        for number, row in enumerate(rows, 1):
            for index, column in enumerate(self._columns):
                self._write(number, index, column.value(row))
        self._sheet.freeze_panes(1, 0)
        self._sheet.autofilter(0, 0, number, len(self._columns) - 1)

    def _write(self, row: int, column: int, value: Any) -> None:
        match value:
            case None | "":
                pass
            case list():
                self._write_marked(row, column, value)
            case _Link(address):
                self._links += 1
                if self._links <= _MOST_LINKS and 3 * len(address) <= _LINK_CHARACTERS and address.isprintable():
                    scheme, _, rest = address.partition(":")
                    self._sheet.write_url(row, column, f"{scheme.lower()}:{rest}", self._styles["link"], address)
                else:
                    self._write_text(row, column, address)
            case datetime.date() if value >= _FIRST_DAY:
                self._sheet.write_datetime(row, column, value, self._styles["date"])
            case int() | float():
                self._sheet.write_number(row, column, value, self._styles["count" if type(value) is int else "share"])
            case _:
                self._write_text(row, column, str(value))

    def _write_text(self, row: int, column: int, text: str, style: str = "text") -> None:
        if len(text) > _CELL_CHARACTERS:
            text = text[: _CELL_CHARACTERS - 1] + "…"
        if text.startswith("<r>"):  # XlsxWriter would take it for its own XML, and write it unescaped
            self._sheet.write_rich_string(row, column, text[0], text[1], text[2:], self._styles[style])
        else:
            self._sheet.write_string(row, column, text, self._styles[style])

    def _write_marked(self, row: int, column: int, pieces: list[Piece]) -> None:
        sentence = "".join(piece.text for piece in pieces)
        if len(pieces) < 2 or len(sentence) > _CELL_CHARACTERS:
            self._write_text(row, column, sentence)
        else:
            runs = chain.from_iterable((self._fonts[piece.focus, piece.cue], piece.text) for piece in pieces)
            self._sheet.write_rich_string(row, column, *runs, self._styles["text"])
