"""`negfocus report`: a dataset as one page."""

from typing import Annotated

import typer

from negfocus_flows.cli.filters import Dataset, with_filters
from negfocus_flows.cli.interrupt import ended_by_ctrl_c
from negfocus_storage.query.filters import Filters


@with_filters
def report(
    dataset: Dataset,
    out: Annotated[str, typer.Option(metavar="FILE.html", help="The page to write: a path or a URL.")],
    *,
    filters: Filters,
) -> None:
    """Write a dataset's totals, charts and sentences as one page that works offline."""
    from negfocus_storage.report.page import write_report

    with ended_by_ctrl_c():
        write_report(dataset, out, filters)
    print(f"Wrote {out}")
