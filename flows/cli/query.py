"""`negfocus query`: SQL or filters over a dataset."""

import atexit
import gc
import os
import shutil
import sys
from enum import StrEnum
from functools import partial
from typing import Annotated

import typer

from negfocus.errors import NegfocusError
from negfocus_flows.cli.filters import Dataset, with_filters
from negfocus_flows.cli.interrupt import ended_by_ctrl_c
from negfocus_storage.query.filters import Filters

_PREVIEW_ROWS = 20
_PREVIEW = ["published", "speaker", "sentence", "focus_text", "affirmative"]


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


@with_filters
def query(
    dataset: Dataset,
    sql: Annotated[
        str | None,
        typer.Argument(help="DuckDB SQL over negations, documents, rejects and runs. Leave it out to list negations."),
    ] = None,
    output: Annotated[Format, typer.Option("--format", help="How to print the rows.")] = Format.TABLE,
    columns: Annotated[
        str | None,
        typer.Option(metavar="A,B,...", help="What to list: columns, the input's fields, statement or carried_by."),
    ] = None,
    *,
    filters: Filters,
) -> None:
    """Query a dataset with filters, SQL or both."""
    # Looking for cycles among the imported objects, on the way and at exit, would take a sixth of a short query.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)

    from negfocus_storage.query.answers import ask
    from negfocus_storage.query.files import repeated_if_rewritten
    from negfocus_storage.query.formats import write_csv, write_json
    from negfocus_storage.query.listing import list_negations
    from negfocus_storage.query.table import write_table

    is_preview, has_printed = sql is None and output is Format.TABLE, False
    if sql is None:
        names = _default_columns(output, filters.unique) if columns is None else _split(columns)
        asking = partial(list_negations, dataset, names, filters, _PREVIEW_ROWS if is_preview else None)
    elif columns is None:
        asking = partial(ask, dataset, sql, filters)
    else:
        raise NegfocusError("--columns cannot be given with SQL. Name the columns after SELECT.")

    def print_answer() -> None:
        nonlocal has_printed
        with asking() as answer:
            has_printed = True
            if output is Format.TABLE:
                write_table(answer, sys.stdout, shutil.get_terminal_size().columns if sys.stdout.isatty() else None)
            else:
                (write_csv if output is Format.CSV else write_json)(answer, sys.stdout)
            sys.stdout.flush()

    try:
        with ended_by_ctrl_c():
            repeated_if_rewritten(print_answer, lambda: not has_printed)
    except BrokenPipeError:
        # The reader has seen enough, as with `| head`. Python flushes once more at exit, which must not fail too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return
    if is_preview and sys.stdout.isatty():
        print(f"\nUp to {_PREVIEW_ROWS} rows are shown. Add --format csv for every row.", file=sys.stderr)


def _default_columns(output: Format, unique: bool) -> list[str]:
    from negfocus_storage.query.listing import CARRIERS, STORED

    if output is Format.TABLE:
        return _PREVIEW + ["outlets"] * unique
    renamed = {"scope_text": "statement"} if output is Format.CSV else {}
    return [renamed.get(name, name) for name in STORED] + CARRIERS * unique


def _split(columns: str) -> list[str]:
    if not (names := [name.strip() for name in columns.split(",") if name.strip()]):
        raise NegfocusError("--columns is empty. Give names with commas between them, such as speaker,sentence.")
    return names
