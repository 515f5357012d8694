"""`negfocus query`: SQL or filters over a dataset."""

import os
import shutil
import sys
from enum import StrEnum
from typing import Annotated

import typer

from negfocus_flows.cli.filters import Dataset, with_filters
from negfocus_flows.cli.interrupt import ended_by_ctrl_c
from negfocus_storage.query.filters import Filters

_PREVIEW_ROWS = 20
_PREVIEW = f"SELECT published, sentence, focus_text, affirmative FROM negations LIMIT {_PREVIEW_ROWS}"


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
    *,
    filters: Filters,
) -> None:
    """Query a dataset with filters, SQL or both."""
    from negfocus_storage.query.answers import ask
    from negfocus_storage.query.formats import write_csv, write_json, write_table

    is_preview = sql is None and output is Format.TABLE
    if sql is None:
        sql = _PREVIEW if is_preview else "FROM negations"
    try:
        with ended_by_ctrl_c(), ask(dataset, sql, filters) as answer:
            if output is Format.TABLE:
                write_table(answer, sys.stdout, shutil.get_terminal_size().columns if sys.stdout.isatty() else None)
            else:
                (write_csv if output is Format.CSV else write_json)(answer, sys.stdout)
            sys.stdout.flush()
    except BrokenPipeError:
        # The reader has seen enough, as with `| head`. Python flushes once more at exit, which must not fail too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return
    if is_preview and sys.stdout.isatty():
        print(f"\nUp to {_PREVIEW_ROWS} rows are shown. Add --format csv for every row and column.", file=sys.stderr)
