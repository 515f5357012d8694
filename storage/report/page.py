"""Renders the report and writes it."""

import base64
import datetime
import hashlib
import re
from collections.abc import Collection
from importlib.resources import files
from itertools import takewhile
from pathlib import Path
from typing import Any

import fsspec
from fsspec.implementations.local import LocalFileSystem
from markupsafe import Markup

from negfocus.display.html import templates
from negfocus.display.marking import pieces
from negfocus.errors import NegfocusError
from negfocus.spans import Span
from negfocus_storage.query.filters import Filters
from negfocus_storage.query.views import open_views
from negfocus_storage.report.summary import Summary, summarise
from negfocus_storage.report.timeline import timeline

_PACKAGE = "negfocus_storage.report"
_SAMPLE_BYTES = 4_000_000


def write_report(dataset: str, out: str, filters: Filters | None = None) -> None:
    filters = filters or Filters()
    with open_views(dataset, filters) as connection:
        summary = summarise(connection)
    page = _render(summary, _name(dataset), filters.descriptions())
    try:
        filesystem, path = fsspec.url_to_fs(out)
        if isinstance(filesystem, LocalFileSystem):  # on S3 this would create a mistyped bucket
            Path(path).parent.mkdir(parents=True, exist_ok=True)
        filesystem.pipe_file(path, page.encode())
    except Exception as error:  # each store's client has errors of its own
        raise NegfocusError(f"{out} cannot be written: {error}. Name another file with --out.") from error


def _render(summary: Summary, name: str, filters: list[str]) -> str:
    script = (files(_PACKAGE) / "templates" / "report.js").read_text(encoding="utf-8")
    cards = _cards(summary.sample)
    return (
        templates(_PACKAGE)
        .get_template("report.html")
        .render(
            name=name,
            filters=filters,
            summary=summary,
            timeline=timeline(summary.days),
            source_folder=_shared_folder(summary.sources.rates),
            cards=cards,
            script=Markup(script),
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )


def _cards(sample: list[dict[str, Any]]) -> list[Markup]:
    """As many of the sample as the page has room for, newest first."""
    template, room, cards = templates(_PACKAGE).get_template("card.html"), _SAMPLE_BYTES, []
    for row in sample:
        scope, focus = ([Span(**span) for span in row[name]] for name in ("scope", "focus"))
        marked = pieces(row["sentence"], Span(row["cue_start"], row["cue_end"]), scope, focus)
        is_link = re.match(r"https?://", row["url"] or "", re.IGNORECASE | re.ASCII)
        card = template.render(row, marked=marked, link=row["url"] if is_link else None)
        if (size := len(card.encode())) <= room:
            room -= size
            cards.append((row["published"] or datetime.date.min, Markup(card)))
    return [card for _, card in sorted(cards, key=lambda dated: dated[0], reverse=True)]


def _name(dataset: str) -> str:
    """The folder's name alone: a page is passed around, and the rest of an address can hold a password."""
    return str(fsspec.url_to_fs(dataset)[1].rstrip("/").rpartition("/")[2])


def _shared_folder(sources: Collection[str]) -> str:
    levels = zip(*(source.split("/")[:-1] for source in sources), strict=False)
    return "".join(f"{names[0]}/" for names in takewhile(lambda names: len(set(names)) == 1, levels))
