"""Renders the report and writes it."""

import base64
import hashlib
from collections.abc import Collection, Sequence
from importlib.resources import files
from itertools import islice, takewhile

import fsspec
from markupsafe import Markup

from negfocus.display.html import templates
from negfocus_storage.query.files import repeated_if_rewritten
from negfocus_storage.query.filters import Filters
from negfocus_storage.query.views import open_views
from negfocus_storage.report.cards import as_json, cards_of, count_carriers
from negfocus_storage.report.summary import MOST_BARS, Summary, summarise
from negfocus_storage.report.timeline import timeline
from negfocus_storage.saving import check_suffix, saving
from negfocus_storage.urls import scrub

_PACKAGE = "negfocus_storage.report"
_ADVICE = "For a PDF, print the page from a browser. For a spreadsheet, use negfocus export --format xlsx."


def write_report(
    dataset: str, out: str, filters: Filters | None = None, title: str | None = None, by: Sequence[str] = ()
) -> tuple[int, int]:
    """Returns how many negations the page holds, and how many the filters keep."""
    check_suffix(out, (".html", ".htm"), _ADVICE)
    filters = filters or Filters()

    def summarised() -> Summary:
        with open_views(dataset, filters) as views:
            return summarise(views, by)

    summary = repeated_if_rewritten(summarised)
    cards = cards_of(summary.sample)
    carriers = count_carriers(cards, folded=filters.unique)
    script = (files(_PACKAGE) / "templates" / "report.js").read_text(encoding="utf-8")
    template = templates(_PACKAGE).get_template("report.html")
    page = template.render(
        title=title or "What the news denies",
        name=_name(dataset),
        filters=filters,
        summary=summary,
        timeline=timeline(summary.days),
        source_folder=_shared_folder([scrub(source) for source in summary.sources.rates]),
        cards=cards,
        cards_json=as_json(cards),
        carriers=dict(islice(carriers.items(), MOST_BARS)),
        outlets=len(carriers),
        scrub=scrub,  # format 1 has its inputs' addresses in full
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    with saving(out) as path:
        path.write_bytes(page.encode(errors="replace"))
    return len(cards), summary.total.negations


def _name(dataset: str) -> str:
    """The folder's name alone: a page is passed around, and the rest of an address can hold a password."""
    return str(fsspec.url_to_fs(dataset)[1].rstrip("/").rpartition("/")[2])


def _shared_folder(sources: Collection[str]) -> str:
    levels = zip(*(source.split("/")[:-1] for source in sources), strict=False)
    return "".join(f"{names[0]}/" for names in takewhile(lambda names: len(set(names)) == 1, levels))
