"""Keeps an article from driving the terminal that it is printed on."""

import json
import re
from typing import Any

# What a terminal would obey, not print: control characters, and those that reorder a line.
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text on one line, with anything that a terminal would obey spelled out."""
    one_line = re.sub(r"\r\n|[\t\n\r\u2028\u2029]", " ", text)
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], one_line)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def json_text(value: Any, indent: int | None = None) -> str:
    """JSON that keeps letters readable, and escapes anything that a terminal would obey."""
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    return _CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", text)
