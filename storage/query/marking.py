"""A negation as the report and the spreadsheet show it to people."""

import re
from typing import Any

from negfocus.display.marking import Piece, pieces
from negfocus.spans import Span


def marked(row: dict[str, Any]) -> list[Piece]:
    scope, focus = ([Span(**span) for span in row[name]] for name in ("scope", "focus"))
    return pieces(row["sentence"], Span(row["cue_start"], row["cue_end"]), scope, focus)


def web_link(row: dict[str, Any]) -> str | None:
    """Any other kind of address could run a script or open a file."""
    return row["url"] if re.match(r"https?://", row["url"] or "", re.IGNORECASE | re.ASCII) else None
