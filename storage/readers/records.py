"""What readers take and give."""

import datetime
import json
from collections.abc import Mapping
from dataclasses import dataclass, field

from pydantic import BaseModel, ConfigDict, field_validator


class ReadOptions(BaseModel):
    """How to read the inputs."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    text_field: str | None = None
    id_field: str | None = None
    title_field: str | None = None
    url_field: str | None = None
    date_field: str | None = None
    encoding: str | None = None
    date_order: str | None = None
    keep_text: bool = False
    meta_fields: tuple[str, ...] | None = None  # the only other fields to keep in `meta`; None for all
    drop_fields: tuple[str, ...] = ()  # other fields to leave out of `meta`

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str | None) -> str | None:
        try:
            if name is not None:
                "a".encode(name)
        except (LookupError, ValueError):
            raise ValueError(
                f"{name!r} is not a text encoding. Give --encoding one such as cp1252 or utf-16."
            ) from None
        return name

    @field_validator("date_order")
    @classmethod
    def _known_order(cls, order: str | None) -> str | None:
        if order is not None and order.lower() not in ("dmy", "mdy"):
            raise ValueError(f"{order!r} is not an order. Give --date-order dmy (day first) or mdy (month first).")
        return order and order.lower()


@dataclass(frozen=True, slots=True)
class Record:
    """One article as its file holds it, before any costly work. All strings and bytes, so it can be spooled."""

    source: str
    place: str  # unique in the source: "line 12", "march/a.csv, row 3"
    text: str | None = None
    page: bytes | None = None  # markup that the article has yet to be extracted from
    id: str | None = None
    title: str | None = None
    url: str | None = None
    date: str | None = None
    content_type: str | None = None  # of `page`; or of what `text` was put together from, if it is not as given
    fragment: str | None = None  # markup that is all article, as in a feed
    warning: str | None = None
    meta: str | None = None  # the other fields, as a JSON object


@dataclass(frozen=True, slots=True)
class Document:
    """An English article, ready to annotate."""

    source: str
    place: str
    doc_id: str | None  # the input's own
    text: str
    title: str | None = None
    url: str | None = None
    published: datetime.date | None = None
    extracted: bool = False  # the text was taken out of markup or put together, so users have no other copy of it
    warning: str | None = None  # the same words for every document with the same trouble
    meta: dict[str, str] = field(default_factory=dict)  # the input's other fields: outlet, section, author


@dataclass(frozen=True, slots=True)
class Reject:
    """Something that was not annotated."""

    source: str
    place: str
    kind: str  # one of a few words, to count by: "malformed", "encoding", "language"
    reason: str


class Unreadable(Exception):
    """Bad content, on its way to the code that knows its place and makes a `Reject` of it."""

    def __init__(self, kind: str, reason: str) -> None:
        super().__init__(reason)
        self.kind = kind
        self.reason = reason

    def at(self, source: str, place: str) -> Reject:
        return Reject(source, place, self.kind, encodable(self.reason))


def encodable(text: str) -> str:
    """The text with lone surrogates, which UTF-8 cannot hold, spelled as escapes."""
    return text if text.isascii() else text.encode("utf-8", "backslashreplace").decode()


def packed(meta: Mapping[str, str]) -> str | None:
    return json.dumps(meta, ensure_ascii=False) if meta else None


def unpacked(meta: str | None) -> dict[str, str]:
    return dict(json.loads(meta)) if meta else {}
