"""`negfocus report`: a dataset as one page."""

from typing import Annotated

import typer

from negfocus.display.controls import printable
from negfocus_flows.cli.filters import Dataset, with_filters
from negfocus_flows.cli.interrupt import ended_by_ctrl_c
from negfocus_storage.query.filters import Filters


@with_filters
def report(
    dataset: Dataset,
    out: Annotated[str, typer.Option(metavar="FILE.html", help="The page to write: a path or a URL.")],
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The page's heading.")] = None,
    by: Annotated[
        list[str] | None,
        typer.Option(metavar="FIELD", help="Break the figures down by a field of the input. Repeatable."),
    ] = None,
    *,
    filters: Filters,
) -> None:
    """Write who denied what, with totals and charts, as one page that works offline."""
    from negfocus_storage.report.page import write_report

    with ended_by_ctrl_c():
        held, total = write_report(dataset, out, filters, title, by or ())
    sample = f"a random {held:,} of " if held < total else ""
    print(printable(f"Wrote {out}, with {sample}{total:,} negation{'s' * (total != 1)}"))
