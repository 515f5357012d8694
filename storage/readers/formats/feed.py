"""RSS and Atom. An item's text is its full content, or else its summary; its link is never followed."""

import html
import io
import re
from typing import Any

import feedparser

from negfocus_storage.readers import limits
from negfocus_storage.readers.charsets import decode_markup
from negfocus_storage.readers.markup import plain_text, unescaped
from negfocus_storage.readers.meta import short_fields
from negfocus_storage.readers.open_file import OpenFile, Outcomes
from negfocus_storage.readers.records import Record, Reject, Unreadable, encodable, packed
from negfocus_storage.readers.streams import cut_short, read_whole

_ITEM_START = re.compile(r"<(?:\w+:)?(?:item|entry)[\s>]")
_ITEM_END = re.compile(r"</(?:\w+:)?(?:item|entry)\s*>")
_FEED_END = re.compile(r"</(?:\w+:)?(?:rss|feed|RDF)\s*>")
_FEED_START = re.compile(r"<(?:\w+:)?(?:rss|feed|RDF)[\s>]")
_NAMESPACE = re.compile(r"""xmlns:([\w.-]+)\s*=\s*["'][^"']*?(mrss|purl\.org/dc|itunes)""", re.IGNORECASE)
_DESCRIPTION = re.compile(r"<!\[CDATA\[.*?(?:]]>|\Z)|<(/?)([\w.-]+):(?:description|summary)\b[^<>]*?(/?)>", re.DOTALL)
_MARKUP_TYPES = ("text/html", "application/xhtml+xml")


def read(file: OpenFile) -> Outcomes:
    text = decode_markup(read_whole(file.stream, "feed", limits.FEED_SIZE), None, file.options)
    root = match.start() if (match := _FEED_START.search(text)) else None
    if "<!ENTITY" in text[:root]:
        raise Unreadable("limit", "The file declares XML entities, which can expand without bound. Remove its DOCTYPE.")
    text = _descriptions_set_apart(text[root:])  # without its prolog, no declaration can take effect
    # A stream, since feedparser would take a string for an address or a file name.
    feed = feedparser.parse(
        io.BytesIO(text.lstrip().encode()),
        response_headers={"content-type": "application/xml; charset=utf-8"},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    if not feed.get("version") and not feed.entries:
        raise Unreadable("format", "This is not an RSS or Atom feed, the only kinds of XML that are read.")
    # After a fault in the XML, feedparser makes what it can of the rest, half items included.
    cut = feed.bozo and not _FEED_END.search(text)
    items = feed.entries[: len(_ITEM_END.findall(text))] if cut else feed.entries
    for number, item in enumerate(items, 1):
        yield _record(file, f"item {number}", item, feed.feed.get("title"))
    if cut:
        raise cut_short()
    if feed.bozo and len(items) < len(_ITEM_START.findall(text)):
        raise Unreadable(
            "malformed", f"The feed is not well-formed, and some items were not read: {feed.bozo_exception}."
        )


def _descriptions_set_apart(text: str) -> str:
    """Renames other namespaces' descriptions, which feedparser would mix up with the item's own text."""
    prefixes = {"media": "mrss", "dc": "dc", "itunes": "itunes"} | dict(_NAMESPACE.findall(text))

    def renamed(match: re.Match[str]) -> str:
        if match[2] not in prefixes:
            return match[0]
        return f"<{match[1]}{'mediacaption' if prefixes[match[2]] == 'mrss' else 'othersummary'}{match[3]}>"

    return _DESCRIPTION.sub(renamed, text)


def _record(file: OpenFile, part: str, item: Any, outlet: str | None) -> Record | Reject:
    try:
        body = _body(item)
        if len(body) > limits.RECORD_SIZE:
            raise limits.too_large()
        title = item.get("title", "")
        if title and item.get("title_detail", {}).get("type") in _MARKUP_TYPES:
            title = plain_text(title)
    except Unreadable as problem:
        return file.reject(part, problem)
    others = {"outlet": outlet, "section": item.get("tags"), "author": item.get("author")}
    return Record(
        file.source,
        file.place(part),
        fragment=encodable(body),
        id=_field(item.get("id")),
        title=_field(unescaped(title)),
        url=_field(item.get("link")),
        date=_field(item.get("published") or dict.get(item, "updated")),
        meta=packed(short_fields(others, file.options)),
    )


def _body(item: Any) -> str:
    """As HTML."""
    for bodies in (item.get("content", ()), [item.get("summary_detail")]):
        if bodies := [body for body in bodies if body and body.value.strip()]:
            body = max(bodies, key=lambda body: len(body.value))
            return str(body.value) if body.type in _MARKUP_TYPES else f"<pre>{html.escape(body.value)}</pre>"
    if summary := item.get("othersummary"):
        return str(summary)
    raise Unreadable("empty", "The item has neither content nor a summary, and its link is not fetched.")


def _field(value: str | None) -> str | None:
    return encodable(" ".join((value or "").split())) or None
