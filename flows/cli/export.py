"""`negfocus export`: negations in a form that another tool takes."""

from enum import StrEnum
from typing import Annotated

import typer

from negfocus.display.controls import printable
from negfocus.errors import NegfocusError
from negfocus_flows.cli.filters import Dataset, with_filters
from negfocus_flows.cli.interrupt import ended_by_ctrl_c
from negfocus_storage.export import FORMATS
from negfocus_storage.query.filters import Filters

FormatName = StrEnum("FormatName", {name: name for name in FORMATS})  # type: ignore[misc]


@with_filters
def export(
    dataset: Dataset,
    out: Annotated[str, typer.Option(metavar="FILE", help="The file to write: a path or a URL.")],
    output: Annotated[
        FormatName | None, typer.Option("--format", help="The tool or format to write for. Default: by --out's ending.")
    ] = None,
    *,
    filters: Filters,
) -> None:
    """Write a dataset's negations for a spreadsheet or another tool."""
    from negfocus_storage.export.exporting import write_export

    name = output or next(
        (name for name, one in FORMATS.items() if out.lower().endswith(one.suffixes[0]) and not one.config), None
    )
    if name is None:
        raise NegfocusError(f"Give --format, one of: {', '.join(FORMATS)}. For CSV, use negfocus query --format csv.")
    with ended_by_ctrl_c():
        count = write_export(dataset, name, out, filters)
    print(printable(f"Wrote {out}{FORMATS[name].beside(out)}, from {count:,} negation{'s' * (count != 1)}"))
