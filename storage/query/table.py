"""Draws an answer as a table."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import chain
from typing import Any, TextIO

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from negfocus.display.controls import printable
from negfocus_storage.query.answers import Answer
from negfocus_storage.query.formats import as_text

_GAP = 3
_NARROWEST = 16  # text that is wrapped tighter than this is hard to read
_ENDLESS = 1 << 30


def write_table(answer: Answer, out: TextIO, width: int | None = None) -> None:
    """Wraps cells to fit `width`, or lists each row's fields where even that fails. With no width, a row is a line."""
    if answer.columns == ["explain_key", "explain_value"]:  # DuckDB has drawn the plan already
        plans = (plan for _, plan in chain.from_iterable(answer.batches))
        out.writelines(f"{printable(line)}\n" for plan in plans for line in plan.splitlines())
        return
    console, header = Console(width=width or _ENDLESS), _cells(answer.columns)
    first = next(answer.batches, [])
    numeric = [any(isinstance(row[index], int | float | Decimal) for row in first) for index in range(len(header))]
    widths = [name.cell_len for name in header]
    for batch in chain([first], answer.batches):  # a table for each, since Rich holds a whole table in memory
        rows = list(map(_cells, batch))
        widths = [max([size, *(row[index].cell_len for row in rows)]) for index, size in enumerate(widths)]
        room = console.width - _GAP * (len(header) - 1)
        if rows and sum(min(size, _NARROWEST) for size in widths) > room:
            tables = [_fields(header, row) for row in rows]
        else:
            table = Table(box=box.SIMPLE_HEAD, show_header=batch is first, show_edge=False, pad_edge=False)
            for name, right, size in zip(header, numeric, widths, strict=True):
                least = size if sum(widths) <= room else None
                table.add_column(name, justify="right" if right else "left", overflow="fold", min_width=least)
            for row in rows:
                table.add_row(*row)
            tables = [table]
        lines = chain.from_iterable(console.render_lines(table, pad=False) for table in tables)
        out.writelines("".join(piece.text for piece in line).rstrip() + "\n" for line in lines)
    if not first:
        out.write("(no rows)\n")


def _fields(header: list[Text], row: list[Text]) -> Table:
    table = Table.grid(Column(overflow="fold"), Column(overflow="fold"), padding=(0, 2))
    for name, cell in zip(header, row, strict=True):
        table.add_row(name, cell)
    table.add_row()
    return table


def _cells(row: Sequence[Any]) -> list[Text]:
    """As `Text`, in which brackets are not Rich's markup."""
    return [Text(printable(as_text(_rounded(value) if isinstance(value, float) else value))) for value in row]


def _rounded(number: float) -> float:
    return round(number, 3) if abs(number) >= 0.1 else float(f"{number:.3g}")
