"""Writes an answer as a table, CSV or JSON, a batch at a time."""

import csv
import datetime
import math
import re
import textwrap
from collections.abc import Sequence
from decimal import Decimal
from itertools import chain, zip_longest
from types import SimpleNamespace
from typing import Any, TextIO

from rich.cells import cell_len

from negfocus.display.controls import json_text, printable
from negfocus_storage.query.answers import Answer

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_GAP = "  "
_NARROWEST = 16  # text that is wrapped tighter than this is hard to read


def write_json(answer: Answer, out: TextIO) -> None:
    """One array, with an object on each line."""
    keys = _distinct(answer.columns)
    out.write("[")
    for number, row in enumerate(chain.from_iterable(answer.batches)):
        out.write((",\n" if number else "\n") + json_text(dict(zip(keys, map(_plain, row), strict=True))))
    out.write("\n]\n")


def write_csv(answer: Answer, out: TextIO) -> None:
    """Lists and structs are written as JSON. Text that a spreadsheet would run gets a leading apostrophe."""
    on_screen = out.isatty()

    def cell(value: Any) -> str:
        text = f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else _text(value)
        return printable(text) if on_screen else text

    # Before Python 3.13, csv quotes a carriage return only if its own lines end in one.
    writer = csv.writer(SimpleNamespace(write=lambda line: out.write(line.removesuffix("\r\n") + "\n")))
    writer.writerows(map(cell, row) for row in chain([answer.columns], chain.from_iterable(answer.batches)))


def write_table(answer: Answer, out: TextIO, width: int | None = None) -> None:
    """Wraps cells to fit `width`, or lists each row's fields where even that fails. With no width, a row is a line."""
    if answer.columns == ["explain_key", "explain_value"]:  # DuckDB has drawn the plan already
        plans = (plan for _, plan in chain.from_iterable(answer.batches))
        out.writelines(f"{printable(line)}\n" for plan in plans for line in plan.splitlines())
        return
    header = [printable(name) for name in answer.columns]
    first = next(answer.batches, [])
    widths = [max(map(cell_len, column)) for column in zip(header, *map(_cells, first), strict=True)]
    numeric = [any(isinstance(row[index], int | float | Decimal) for row in first) for index in range(len(header))]
    rows = map(_cells, chain(first, chain.from_iterable(answer.batches)))
    if width is not None:
        fitted = _fit(widths, width)
        if fitted is None and first:
            out.writelines(_fields(header, row, width) for row in rows)
            return
        widths = fitted or widths
    for row in chain([header, ["─" * size for size in widths]], rows):
        cells = [[cell] for cell in row] if width is None else list(map(_wrap, row, widths))
        for line in zip_longest(*cells, fillvalue=""):
            out.write(_GAP.join(map(_pad, line, widths, numeric)).rstrip() + "\n")
    if not first:
        out.write("(no rows)\n")


def _fit(widths: list[int], width: int) -> list[int] | None:
    """Narrows the widest columns first."""
    for widest in range(width, _NARROWEST - 1, -1):
        fitted = [min(size, widest) for size in widths]
        if sum(fitted) + len(_GAP) * (len(fitted) - 1) <= width:
            return fitted
    return None


def _fields(header: list[str], row: list[str], width: int) -> str:
    indent = max(map(cell_len, header))
    return (
        "".join(
            f"{_pad('' if number else name, indent, False)}{_GAP}{line}".rstrip() + "\n"
            for name, cell in zip(header, row, strict=True)
            for number, line in enumerate(_wrap(cell, width - indent - len(_GAP)))
        )
        + "\n"
    )


def _wrap(cell: str, size: int) -> list[str]:
    return textwrap.wrap(cell, max(size, _NARROWEST)) or [""]


def _pad(cell: str, size: int, right: bool) -> str:
    padding = " " * (size - cell_len(cell))
    return padding + cell if right else cell + padding


def _cells(row: Sequence[Any]) -> list[str]:
    return [printable(_text(_rounded(value) if isinstance(value, float) else value)) for value in row]


def _rounded(number: float) -> float:
    return round(number, 3) if abs(number) >= 0.1 else float(f"{number:.3g}")


def _text(value: Any) -> str:
    if isinstance(value, list | tuple | dict | bool):
        return json_text(_plain(value))
    return "" if value is None else str(value)


def _plain(value: Any) -> Any:
    """The value in JSON's own types."""
    match value:
        case None | str() | int():
            return value
        case float() | Decimal():
            return float(value) if math.isfinite(value) else None
        case list() | tuple():
            return [_plain(item) for item in value]
        case dict():
            return {str(key): _plain(item) for key, item in value.items()}
        case datetime.date() | datetime.time():
            return value.isoformat()
        case _:
            return str(value)


def _distinct(names: list[str]) -> list[str]:
    """A join can give two columns one name, and an object would keep only the last."""
    keys: list[str] = []
    for name in names:
        key, number = name, 0
        while key in keys or (number and key in names):
            number += 1
            key = f"{name}_{number}"
        keys.append(key)
    return keys
