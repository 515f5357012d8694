"""A spreadsheet for people to read."""

from collections.abc import Iterable
from pathlib import Path

from xlsxwriter import Workbook

from negfocus_storage.export import Row

_COLUMNS = ("speaker", "sentence", "focus_text", "affirmative", "instead", "before", "after", "title")


def write_xlsx(rows: Iterable[Row], path: Path) -> None:
    with Workbook(path, {"constant_memory": True, "strings_to_formulas": False, "strings_to_urls": False}) as book:
        sheet = book.add_worksheet("Negations")
        sheet.write_row(0, 0, _COLUMNS)
        for number, row in enumerate(rows, 1):
            for column, name in enumerate(_COLUMNS):
                sheet.write_string(number, column, row[name] or "")
