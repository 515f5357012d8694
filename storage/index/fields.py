"""The input's own fields as terms, and the outlet that they or a link name."""

import re
from collections.abc import Iterable

from negfocus_storage.index.words import Phrase, plain

OUTLET = "outlet"
OUTLET_FIELDS = (OUTLET, "publication", "publisher", "newspaper", "source.name", "source_name", "source", "site")
HOST = r"^[a-z]+://(?:[^/?#]*@)?(?:www\.)?([^/?#]*)"
_HOST = re.compile(HOST)


def field_phrase(name: str, value: str) -> Phrase:
    """A term for each item of a list, which is stored with "; " between them."""
    return tuple([f"{name}\0{item}" for item in plain(value).split("; ")])


def field_terms(meta: Iterable[tuple[str, str | None]] | None, url: str | None) -> list[str]:
    """Names are in lower case. Of several that differ only in case, the one so written counts, or else the first."""
    fields: dict[str, str] = {}
    for name, value in meta or ():
        if value is not None and ((lower := name.lower()) == name or lower not in fields):
            fields[lower] = value
    if OUTLET not in fields:
        named = (fields[name] for name in OUTLET_FIELDS if name in fields)
        if outlet := next(named, (host := _HOST.match((url or "").lower())) and host[1]):
            fields[OUTLET] = outlet
    return [term for name, value in fields.items() for term in field_phrase(name, value)]
