"""What readers take and give."""

import datetime
from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict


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


@dataclass(frozen=True, slots=True)
class Record:
    """One article as its file holds it, before any costly work. Every field is a string or bytes, so it can be spooled."""

    source: str
    place: str  # unique in the source: "line 12", "march/a.csv, row 3"
    text: str | None = None
    page: bytes | None = None  # markup that the article has yet to be extracted from
    id: str | None = None
    title: str | None = None
    url: str | None = None
    date: str | None = None


@dataclass(frozen=True, slots=True)
class Document:
    """An English article, ready to annotate."""

    source: str
    place: str
    doc_id: str
    text: str
    title: str | None = None
    url: str | None = None
    published: datetime.date | None = None
    extracted: bool = False  # the text came out of markup, so users have no other copy of it
    warning: str | None = None  # the same words for every document with the same trouble


@dataclass(frozen=True, slots=True)
class Reject:
    """Something that was not annotated."""

    source: str
    place: str
    kind: str  # one of a few words, to count by: "malformed", "encoding", "language"
    reason: str
