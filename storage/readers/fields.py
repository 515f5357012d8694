"""Which of a record's fields hold the text, the id, the title, the URL and the date."""

from collections.abc import Iterable, Mapping
from typing import Any

from negfocus_storage.readers import limits
from negfocus_storage.readers.meta import short_fields
from negfocus_storage.readers.names import key, scalar
from negfocus_storage.readers.open_file import OpenFile, has_surrogate
from negfocus_storage.readers.records import ReadOptions, Record, Reject, Unreadable, encodable, packed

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


def match_fields(names: Iterable[str], options: ReadOptions) -> dict[str, list[str]]:
    """For each role that some of the names can fill, those names, most wanted first."""
    by_key: dict[str, list[str]] = {}
    for name in names:
        if len(name) <= limits.FIELD_NAME:
            by_key.setdefault(key(name), []).append(name)
    matches = {}
    for role, usual in USUAL_NAMES.items():
        if (chosen := _chosen(role, options)) is None:
            found = [name for wanted in usual for name in by_key.get(key(wanted), ())]
        else:
            found = by_key.get(key(chosen), [])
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


def to_record(file: OpenFile, part: str | None, fields: Mapping[str, Any], warning: str | None) -> Record | Reject:
    matches = match_fields(fields, file.options)
    try:
        if "text" not in matches:
            raise no_text_field(fields, file.options)
        text = _text(fields, matches["text"], file)
    except Unreadable as problem:
        return file.reject(part, problem)
    taken = set(matches.pop("text"))
    found: dict[str, str | None] = {}
    for role, names in matches.items():
        if name := next((name for name in names if scalar(fields[name])), None):
            found[role] = scalar(fields[name])
            taken.add(name)
    return Record(
        file.source,
        file.place(part),
        text,
        id=found.get("id"),
        title=found.get("title"),
        url=found.get("url"),
        date=found.get("date"),
        warning=warning,
        meta=packed(short_fields({name: fields[name] for name in fields if name not in taken}, file.options)),
    )


def _text(fields: Mapping[str, Any], names: list[str], file: OpenFile) -> str:
    for name in names:
        value = fields[name]
        if isinstance(value, bytes):
            value = value.decode(file.encoding, "surrogateescape")
            file.check_decoded(value)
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


def _chosen(role: str, options: ReadOptions) -> str | None:
    name: str | None = getattr(options, f"{role}_field")
    return name


def _listed(names: Iterable[str]) -> str:
    shown = [name.strip()[: limits.FIELD_NAME] for name in names if name.strip()]
    more = f" and {len(shown) - _LISTED} more" if len(shown) > _LISTED else ""
    return (", ".join(shown[:_LISTED]) or "no fields") + more
