"""An article's other fields, such as its outlet, section and author: labels to filter by, never prose or secrets."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from negfocus_storage.readers import limits
from negfocus_storage.readers.names import key, scalar
from negfocus_storage.readers.records import ReadOptions, encodable

# Matched against a name's key. Row numbers that pandas saves change whenever a row above is deleted.
_NOT_A_LABEL = re.compile(r"password|passwd|secret|token$|apikey|authorization|cookie|^unnamed:|^indexlevel\d|^links\.")
_EXCERPT = re.compile(r"(?:^|\.)(?:abstract|description|excerpt|snippet|summary|standfirst|trailtext)(?:\.|$)")
_URL = re.compile(r"(?<=\w://)(?:[^\s/?#]*@)?([^\s?#;]*)(?:[?#]\S*|;\S+)?")
_NOT_WORDS = re.compile(r"<[^<>]*>|&#?\w+;")
_WORD = re.compile(r"\w+")
_SHARED_WORDS = 8  # a run this long that is also in the text is a quotation of it, and no name
_LABELS = ("value", "name", "term", "webTitle")


def is_wanted(name: str, options: ReadOptions) -> bool:
    """An option that names a field covers the fields nested in it."""
    if not name.strip() or len(name) > limits.FIELD_NAME or _is_named(name, options.drop_fields):
        return False
    if _NOT_A_LABEL.search(key(name)):
        return False
    if options.meta_fields is None:
        return not _EXCERPT.search(key(name))
    return _is_named(name, options.meta_fields)


def short_fields(fields: Mapping[str, Any], options: ReadOptions) -> dict[str, str]:
    """The wanted fields as strings, in the input's order, for as long as there is room."""
    kept: dict[str, str] = {}
    room = limits.META_SIZE
    for name, held in fields.items():
        value = _spelled(held)
        if value and len(value) <= limits.META_VALUE and is_wanted(name, options):
            name = encodable(" ".join(name.replace("\ufeff", "").split()))
            value = _URL.sub(r"\1", value) if "://" in value else value
            if (size := len(name) + len(value)) <= room:
                kept[name] = value
                room -= size
    return kept


def without_copies(meta: Mapping[str, str], text: str) -> dict[str, str]:
    """The fields that do not repeat the text or a part of it."""
    suspects = [name for name, value in meta.items() if value.count(" ") + 1 >= _SHARED_WORDS or _is_short(text)]
    if not suspects:
        return dict(meta)
    whole = f" {' '.join(_words(text))} "
    copies = {name for name in suspects if _repeats(_words(meta[name]), whole)}
    return {name: value for name, value in meta.items() if name not in copies}


def _is_short(text: str) -> bool:
    return len(text) <= limits.META_VALUE


def _repeats(words: list[str], whole: str) -> bool:
    runs = (words[start : start + _SHARED_WORDS] for start in range(len(words) - _SHARED_WORDS + 1))
    return whole in f" {' '.join(words)} " or any(f" {' '.join(run)} " in whole for run in runs)


def _words(text: str) -> list[str]:
    return _WORD.findall(_NOT_WORDS.sub(" ", text).lower())


def _is_named(name: str, names: Collection[str]) -> bool:
    return any(f"{key(name)}.".startswith(f"{key(each)}.") for each in names)


def _spelled(value: Any) -> str | None:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, bytes):
        return None
    if not isinstance(value, list):
        return scalar(value)
    items = (
        next(filter(None, map(item.get, _LABELS)), None) if isinstance(item, dict) else item
        for item in value[: limits.META_VALUE]
    )
    return "; ".join(filter(None, map(scalar, items)))
