"""Where a JSON value keeps its articles: in an API's answer, in a table as pandas writes it, or under any keys."""

from collections.abc import Iterator
from typing import Any

from negfocus_storage.readers import limits
from negfocus_storage.readers.fields import is_text, match_fields
from negfocus_storage.readers.names import key
from negfocus_storage.readers.records import ReadOptions

_WRAPPERS = frozenset(
    "article articles content data docs documents entries hits items posts records response results".split()
)
# These hang off an article or an answer, and may have a text of their own, though not one with a title.
_ATTACHED = frozenset(
    "author authors comments image images included links media meta multimedia related replies schema tags user".split()
)
_DEEPEST = 5
_PROSE = 200


def find_articles(value: Any, options: ReadOptions) -> list[Any] | None:
    """The items that the value holds, each object with its nested fields under dotted names. None if it is one item."""
    if isinstance(value, list):
        return list(_items(value, options, 0)) if any(isinstance(item, dict) for item in value) or not value else None
    return _held(value, options, 0) if isinstance(value, dict) else None


def flat(article: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    fields = {}
    for name, value in article.items():
        if isinstance(value, dict) and value and len(prefix + name) < limits.FIELD_NAME:
            fields.update(flat(value, f"{prefix}{name}."))
        else:
            fields[prefix + name] = value
    return fields


def _held(value: dict[str, Any], options: ReadOptions, depth: int) -> list[Any] | None:
    nested = {name: inner for name, inner in value.items() if isinstance(inner, dict | list)}
    if not nested or depth > _DEEPEST:
        return None
    if (rows := _rows(value, options)) is not None:
        return [flat(row) for row in rows]
    if _has_text(value, options):
        return None
    own = {name: inner for name, inner in value.items() if not isinstance(inner, list)}
    if match_fields(own, options) or any(isinstance(inner, str) and len(inner) > _PROSE for inner in own.values()):
        # A feed with a title of its own, or an article whose text lies deeper or has a name that is not known.
        outer = {name: inner for name, inner in own.items() if name not in nested}
        nested = {
            name: outer | inner if _has_text(inner, options) and isinstance(inner, dict) else inner
            for name, inner in nested.items()
            if key(name) in _WRAPPERS
        }
    groups = {
        name: items
        for name, inner in nested.items()
        if not key(name).startswith("error")
        and (items := _group(name, inner, options, depth + 1)) is not None
        and (key(name) not in _ATTACHED or any(_is_titled(item, options) for item in items))
    }
    wrapped = [items for name, items in groups.items() if key(name) in _WRAPPERS]
    if len(groups) == len(value) and not wrapped:
        chosen = list(groups.values())  # all are of one kind, so one without a text is an article too
    else:  # where no field is known for the text, the rejects should at least list an article's own fields
        chosen = [items for items in groups.values() if any(_has_text(item, options) for item in items)] or wrapped
    return [item for items in chosen for item in items] if chosen else None


def _group(name: str, inner: dict[str, Any] | list[Any], options: ReadOptions, depth: int) -> list[Any] | None:
    labels = not name.isdecimal() and key(name) not in _WRAPPERS
    if isinstance(inner, list):
        if inner and not any(isinstance(item, dict) for item in inner):
            return None
        items = list(_items(inner, options, depth))
    elif (held := _held(inner, options, depth)) is None:
        return [flat(inner) | ({"key": name} if labels else {})]
    else:
        items = held
    return [{"key": name} | item if labels and isinstance(item, dict) else item for item in items]


def _items(items: list[Any], options: ReadOptions, depth: int) -> Iterator[Any]:
    for item in items:
        if not isinstance(item, dict):
            yield item
        elif (held := _held(item, options, depth + 1)) is None:
            yield flat(item)
        else:
            yield from held


def _has_text(value: Any, options: ReadOptions) -> bool:
    if not isinstance(value, dict):
        return False
    fields = flat(value)
    return any(is_text(fields[name]) for name in match_fields(fields, options).get("text", ()))


def _is_titled(value: Any, options: ReadOptions) -> bool:
    return _has_text(value, options) and "title" in match_fields(value, options)


def _rows(table: dict[str, Any], options: ReadOptions) -> list[dict[str, Any]] | None:
    """The rows of pandas' layouts "split" and "columns", and of a mapping from names to lists."""
    names, data = table.get("columns"), table.get("data")
    if isinstance(names, list) and isinstance(data, list) and all(isinstance(row, list) for row in data):
        return [dict(zip(map(str, names), row, strict=False)) for row in data]
    columns = list(table.values())
    roles = match_fields(table, options)
    if all(isinstance(column, dict) and column.keys() == columns[0].keys() for column in columns):
        numbered = all(map(str.isdecimal, columns[0]))
        if numbered or ("text" in roles and not _has_text(table, options) and not _has_text(columns[0], options)):
            return [{name: column[row] for name, column in table.items()} for row in columns[0]]
    if all(isinstance(column, list) and len(column) == len(columns[0]) for column in columns):
        texts = table[roles["text"][0]] if "text" in roles and len(roles) > 1 else []
        if any(isinstance(text, str) for text in texts):
            return [dict(zip(table, row, strict=True)) for row in zip(*columns, strict=True)]
    return None
