"""Results in the forms that other tools take."""

from dataclasses import dataclass
from typing import Any

Row = dict[str, Any]  # the columns of `negations`


@dataclass(frozen=True, slots=True)
class Format:
    """`writer` names a function of `(rows: Iterable[Row], path: Path)`, which is imported when it is needed.

    The rows come newest article first, and within an article in reading order.
    """

    writer: str
    suffixes: tuple[str, ...]
    most_rows: int | None = None


FORMATS = {
    "xlsx": Format("negfocus_storage.export.xlsx:write_xlsx", (".xlsx",), most_rows=1_048_575),
}
