"""Which of a record's fields hold the text, the id, the title, the URL and the date."""

import html
import re
from collections.abc import Iterable, Mapping
from typing import Any

from negfocus_storage.readers import limits
from negfocus_storage.readers.charsets import check_decoded, has_surrogate
from negfocus_storage.readers.meta import short_fields
from negfocus_storage.readers.names import key, scalar
from negfocus_storage.readers.open_file import OpenFile
from negfocus_storage.readers.records import ReadOptions, Record, Reject, Unreadable, encodable, packed

# Most wanted first.
USUAL_NAMES = {
    "text": """text maintext body content article plain_text full_text article_text article_body body_text content_text
        paragraphs fields.bodyText body_html content_html content.rendered fields.body lead_paragraph""".split(),
    "id": "id doc_id article_id uuid guid".split(),
    "title": "title headline web_title headline.main title.rendered".split(),
    "url": "url link article_url web_url requested_url".split(),
    "date": """date_publish published date published_at published_date date_published publish_date publication_date
        pub_date web_publication_date""".split(),
}
ONLY_OPENING = "Some articles have only their first paragraph or an abstract, so only that was read."

_USUAL_KEYS = {role: list(map(key, names)) for role, names in USUAL_NAMES.items()}
# Beside these, an abstract is all that the New York Times gives. Elsewhere it must not pass for the article.
_BESIDE_ABSTRACT = frozenset({"leadparagraph", "snippet", "desfacet"})
_LISTED = 30
_WHOLE_PAGE = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b", re.IGNORECASE)
_BLOCK_TAG = re.compile(r"<(?:/?(?:p|div|li)|br\s*/?)>", re.IGNORECASE)


def match_fields(names: Iterable[str], options: ReadOptions) -> dict[str, list[str]]:
    """For each role that some of the names can fill, those names, most wanted first."""
    by_key: dict[str, list[str]] = {}
    for name in names:
        if len(name) <= limits.FIELD_NAME:
            by_key.setdefault(key(name), []).append(name)
    matches = {}
    for role, usual in _USUAL_KEYS.items():
        if (chosen := _chosen(role, options)) is None:
            if role == "text" and not _BESIDE_ABSTRACT.isdisjoint(by_key):
                usual = [*usual, "abstract"]
            found = [name for wanted in usual for name in by_key.get(wanted, ())]
        else:
            found = by_key.get(key(chosen), [])
            found = [chosen] if chosen in found else found
        if found:
            matches[role] = found
    return matches


def is_text(value: Any) -> bool:
    """Whether it is what a text field holds, as against a list of articles or the like."""
    return not isinstance(value, dict | list) or _paragraphs(value) is not None


def no_text_field(names: Iterable[str], options: ReadOptions) -> Unreadable:
    missing = "no text field" if options.text_field is None else f"no field named {options.text_field!r}"
    return Unreadable("field", f"There is {missing}. {_advice(names)}")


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
        name, text = _text(fields, matches["text"], file.options)
    except Unreadable as problem:
        return file.reject(part, problem)
    if key(name) in ("leadparagraph", "abstract") and file.options.text_field is None:
        warning = warning or ONLY_OPENING
    found = _body(name, text, joined=isinstance(fields[name], list))
    taken = set(matches.pop("text"))
    for role, names in matches.items():
        for name in names:
            if value := scalar(fields[name]):
                found[role] = html.unescape(value) if name.endswith(".rendered") else value
                taken.add(name)
                break
    meta = short_fields({name: fields[name] for name in fields if name not in taken}, file.options)
    return Record(file.source, file.place(part), **found, warning=warning, meta=packed(meta))


def _body(name: str, text: str, joined: bool) -> dict[str, Any]:
    """A name that ends in "text" promises plain text, so its offsets must slice it as it is, tags and all."""
    if _WHOLE_PAGE.match(text):
        return {"page": text.encode(), "content_type": "text/html; charset=utf-8"}
    if key(name).endswith(("html", "rendered")) or (not key(name).endswith("text") and _BLOCK_TAG.search(text)):
        return {"fragment": text.replace("\n\n", "<p>")}
    return {"text": text, "content_type": "text/plain" if joined else None}


def _text(fields: Mapping[str, Any], names: list[str], options: ReadOptions) -> tuple[str, str]:
    for name in names:
        value = fields[name]
        if isinstance(value, bytes):
            value = value.decode(options.encoding or "utf-8", "surrogateescape")
            check_decoded(value, options)
        elif (paragraphs := _paragraphs(value)) is not None:
            value = "\n\n".join(paragraphs)
        if isinstance(value, str) and value.strip():
            if len(value) > limits.RECORD_SIZE:
                raise limits.too_large()
            if has_surrogate(value):
                raise Unreadable("malformed", f"The field {name!r} holds a lone surrogate, which is half a character.")
            return name, value
    value = fields[names[0]]
    if value is None or isinstance(value, str | bytes) or _paragraphs(value) is not None:
        raise Unreadable("empty", f"The field {names[0]!r} is {'null' if value is None else 'empty'}.")
    raise Unreadable("field", f"The field {names[0]!r} is not a string. {_advice(fields)}")


def _paragraphs(value: Any) -> list[str] | None:
    """Of a list of strings, or of blocks such as {"type": "paragraph", "text": "..."}."""
    if not isinstance(value, list):
        return None
    paragraphs = []
    for item in value:
        if isinstance(item, dict):
            if ("type" not in item and len(item) > 1) or "title" in item or "headline" in item:
                return None
            item = item.get("text") or item.get("content")
        if isinstance(item, str):
            paragraphs.append(item)
        elif item is not None:
            return None
    return [paragraph for paragraph in paragraphs if paragraph.strip()]


def _chosen(role: str, options: ReadOptions) -> str | None:
    name: str | None = getattr(options, f"{role}_field")
    return name


def _advice(names: Iterable[str]) -> str:
    return f"Found: {_listed(names)}. Name one with --text-field."


def _listed(names: Iterable[str]) -> str:
    shown = [" ".join(name[: limits.FIELD_NAME].split()) for name in names if name.strip()]
    more = f" and {len(shown) - _LISTED} more" if len(shown) > _LISTED else ""
    return (", ".join(shown[:_LISTED]) or "no fields") + more
