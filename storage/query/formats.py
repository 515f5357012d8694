"""Writes an answer as CSV or JSON, a batch at a time."""

import csv
import datetime
import math
import re
from decimal import Decimal
from itertools import chain
from typing import Any, TextIO

from negfocus.display.controls import json_text, printable
from negfocus_storage.query.answers import Answer

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_LAYOUT = re.compile(r"(\r\n|[\n\t])")


def write_json(answer: Answer, out: TextIO) -> None:
    """One array, with an object on each line."""
    keys = _distinct(answer.columns)
    out.write("[")
    for number, row in enumerate(chain.from_iterable(answer.batches)):
        out.write((",\n" if number else "\n") + json_text(dict(zip(keys, map(_plain, row), strict=True))))
    out.write("\n]\n")


def write_csv(answer: Answer, out: TextIO) -> None:
    """Lists and structs are written as JSON. Text that a spreadsheet would run gets a leading apostrophe."""

    def cell(value: Any) -> str:
        text = f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else as_text(value)
        return without_controls(text)  # also in a file or a pipe, from which it may reach a terminal

    rows = chain([answer.columns], chain.from_iterable(answer.batches))
    csv.writer(out, lineterminator="\n").writerows(map(cell, row) for row in rows)


def without_controls(text: str) -> str:
    """Line breaks and tabs stay, and what else a terminal would obey is spelled out."""
    if text.isprintable():
        return text
    return "".join(part if number % 2 else printable(part) for number, part in enumerate(_LAYOUT.split(text)))


def as_text(value: Any) -> str:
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
