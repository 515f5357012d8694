"""`negfocus report`: a dataset as one page."""

from typing import Annotated

import typer

from negfocus_flows.cli import filters as options
from negfocus_flows.cli.interrupt import ended_by_ctrl_c


def report(
    dataset: options.Dataset,
    out: Annotated[str, typer.Option(metavar="FILE.html", help="The page to write: a path or a URL.")],
    verb: options.Verb = None,
    subject: options.Subject = None,
    focus_role: options.FocusRole = None,
    kind: options.Kind = None,
    since: options.Since = None,
    until: options.Until = None,
    min_confidence: options.MinConfidence = None,
    unique: options.Unique = False,
) -> None:
    """Write a dataset's totals, charts and sentences as one page that works offline."""
    from negfocus_storage.report.page import write_report

    filters = options.filters_from(verb, subject, focus_role, kind, since, until, min_confidence, unique)
    with ended_by_ctrl_c():
        write_report(dataset, out, filters)
    print(f"Wrote {out}")
