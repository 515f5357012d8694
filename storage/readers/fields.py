"""Which of a record's fields hold the text, the id, the title, the URL and the date."""

import math
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from negfocus_storage.readers import limits
from negfocus_storage.readers.entry import Entry, has_surrogate
from negfocus_storage.readers.records import ReadOptions, Record, Reject, Unreadable, encodable

# Most wanted first.
USUAL_NAMES = {
    "text": (
        "text",
        "maintext",
        "body",
        "content",
        "article",
        "plain_text",
        "full_text",
        "article_text",
        "article_body",
    ),
    "id": ("id", "doc_id", "article_id", "uuid", "guid"),
    "title": ("title", "headline"),
    "url": ("url", "link", "article_url", "web_url", "requested_url"),
    "date": (
        *("date_publish", "published", "date", "published_at", "published_date", "date_published"),
        *("publish_date", "publication_date", "pub_date"),
    ),
}
_LISTED = 30
_PADDING = re.compile(r"[\s_\-\ufeff\u200b]+")


def match_fields(names: Iterable[str], options: ReadOptions) -> dict[str, list[str]]:
    """For each role that some of the names can fill, those names, most wanted first."""
    by_key: dict[str, list[str]] = {}
    for name in names:
        if len(name) <= limits.FIELD_NAME:
            by_key.setdefault(_key(name), []).append(name)
    matches = {}
    for role, usual in USUAL_NAMES.items():
        if (chosen := _chosen(role, options)) is None:
            found = [name for wanted in usual for name in by_key.get(_key(wanted), ())]
        else:
            found = by_key.get(_key(chosen), [])
            found = [chosen] if chosen in found else found
        if found:
            matches[role] = found
    return matches


def no_text_field(names: Iterable[str], options: ReadOptions) -> Unreadable:
    missing = "no text field" if options.text_field is None else f"no field named {options.text_field!r}"
    return Unreadable("field", f"There is {missing}. Found: {_listed(names)}. Name one with --text-field.")


def absent_choice(names: Iterable[str], options: ReadOptions) -> str | None:
    """A warning, if an option names a field that is not there."""
    if not (chosen := {role: name for role in USUAL_NAMES if role != "text" and (name := _chosen(role, options))}):
        return None
    names = list(names)
    for role in sorted(chosen.keys() - match_fields(names, options).keys()):
        return encodable(f"--{role}-field names {chosen[role]!r}, which is not there. Found: {_listed(names)}.")
    return None


def to_record(entry: Entry, part: str | None, fields: Mapping[str, Any], warning: str | None) -> Record | Reject:
    matches = match_fields(fields, entry.options)
    try:
        if "text" not in matches:
            raise no_text_field(fields, entry.options)
        text = _text(fields, matches.pop("text"), entry)
    except Unreadable as problem:
        return entry.reject(part, problem)
    found = {
        role: next(filter(None, (_scalar(fields[name]) for name in names)), None) for role, names in matches.items()
    }
    return Record(
        entry.source,
        entry.place(part),
        text,
        id=found.get("id"),
        title=found.get("title"),
        url=found.get("url"),
        date=found.get("date"),
        warning=warning,
    )


def _text(fields: Mapping[str, Any], names: list[str], entry: Entry) -> str:
    for name in names:
        value = fields[name]
        if isinstance(value, bytes):
            value = value.decode(entry.encoding, "surrogateescape")
            entry.check_decoded(value)
        if isinstance(value, str) and value.strip():
            if len(value) > limits.RECORD_SIZE:
                raise limits.too_large()
            if has_surrogate(value):
                raise Unreadable("malformed", f"The field {name!r} holds a lone surrogate, which is half a character.")
            return value
    value = fields[names[0]]
    if value is None or isinstance(value, str | bytes):
        raise Unreadable("empty", f"The field {names[0]!r} is {'null' if value is None else 'empty'}.")
    raise Unreadable(
        "field", f"The field {names[0]!r} is not a string. Found: {_listed(fields)}. Name another with --text-field."
    )


def _scalar(value: Any) -> str | None:
    match value:
        case None | bool() | list() | dict():
            return None
        case float() if not math.isfinite(value):
            return None
        case float() if value.is_integer():
            return str(int(value))  # pandas turns a column of integers with a gap into floats
        case bytes():
            return value.decode("utf-8", "backslashreplace")
    return encodable(str(value).strip())


def _chosen(role: str, options: ReadOptions) -> str | None:
    name: str | None = getattr(options, f"{role}_field")
    return name


@lru_cache(maxsize=1024)
def _key(name: str) -> str:
    return _PADDING.sub("", name).casefold()


def _listed(names: Iterable[str]) -> str:
    shown = [name.strip()[: limits.FIELD_NAME] for name in names if name.strip()]
    more = f" and {len(shown) - _LISTED} more" if len(shown) > _LISTED else ""
    return (", ".join(shown[:_LISTED]) or "no fields") + more
