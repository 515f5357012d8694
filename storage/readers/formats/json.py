"""JSON Lines, an array, or one value a file. The content says which, since `.json` is used for all."""

import json
import re
from collections.abc import Iterator
from typing import Any

from negfocus_storage.readers import limits
from negfocus_storage.readers.charsets import check_decoded, has_surrogate, undecodable
from negfocus_storage.readers.fields import absent_choice, to_record
from negfocus_storage.readers.layouts import find_articles, flat
from negfocus_storage.readers.lines import ENDS, Lines
from negfocus_storage.readers.open_file import OpenFile, Outcomes
from negfocus_storage.readers.records import Record, Reject, Unreadable
from negfocus_storage.readers.streams import cut_short

_DECODER = json.JSONDecoder(strict=False)  # a raw tab in a string has only one reading
_BLOCK = 1 << 16
_LONGEST_TOKEN = len("\\ud83d\\ude00")
_ARRAY_OF_OBJECTS = re.compile(r"\[\s*\{")
_TABLE = re.compile(r'\{\s*"[^"]*"\s*:\s*[\[{]')  # how all of pandas' layouts but "records" and "values" open
_SPACE = re.compile(r"[\s\ufeff]*")


def read(file: OpenFile) -> Outcomes:
    lines = file.lines()
    lines.skip_blank()
    return _read_lines(file, lines) if _is_json_lines(lines) else _read_values(file, _Values(lines))


def _is_json_lines(lines: Lines) -> bool:
    """Judges by the first two lines, either of which may be a broken record."""
    first, second, *_ = [*lines.preview(2, _BLOCK), "", ""]
    opening = first.strip()
    runs_on = len(first) < _BLOCK and opening.endswith(("{", "[", ",", ":"))
    if _ARRAY_OF_OBJECTS.match(opening):
        return opening.endswith("]") and second != ""
    if opening.startswith("["):
        return not runs_on or opening.startswith("[[")
    second_stands_alone = second.startswith("{") and (len(second) == _BLOCK or second.rstrip().endswith("}"))
    return not (opening.startswith("{") and runs_on) or second_stands_alone


def _read_lines(file: OpenFile, lines: Lines) -> Outcomes:
    while line := lines.next_filled():
        part = f"line {lines.number}"
        longest = _longest(line, 0)
        if limits.RECORD_SIZE < len(line) <= longest:
            lines.put_back(line)
            line = lines.next(longest)
        if len(line) > longest:
            yield file.reject(part, _too_large(longest))
            lines.drop_rest(line)
            continue
        try:
            check_decoded(line, file.options)
            value = _DECODER.decode(written := line.lstrip("\ufeff").strip())
        except (ValueError, RecursionError) as error:
            cut = not line.endswith(ENDS) and written.startswith("{") and not written.endswith("}")
            yield file.reject(part, cut_short() if cut else _not_json(error))
        except Unreadable as problem:
            yield file.reject(part, problem)
        else:
            yield from _records(file, part, value, written)


def _read_values(file: OpenFile, values: "_Values") -> Outcomes:
    for number, (value, written) in enumerate(values, 1):
        if has_surrogate(written):
            yield file.reject(f"item {number}", undecodable(file.options))
        else:
            yield from _records(file, f"item {number}", value, written)


def _records(file: OpenFile, part: str, value: Any, written: str) -> Outcomes:
    if written.count("[") + written.count("{") > limits.NESTING and _depth(value) > limits.NESTING:
        yield file.reject(part, limits.too_deep())
        return
    articles = find_articles(value, file.options)
    if articles is None:
        yield _record(file, part, flat(value) if isinstance(value, dict) else value)
    elif not articles:
        yield file.reject(part, Unreadable("empty", "The list of articles is empty."))
    for number, article in enumerate(articles or (), 1):
        yield _record(file, f"{part}, item {number}", article)


def _record(file: OpenFile, part: str, article: Any) -> Record | Reject:
    if isinstance(article, dict):
        return to_record(file, part, article, absent_choice(article, file.options))
    reason = "An article must be a JSON object, and this is not one."
    if isinstance(article, list):
        reason += ' An array has no header to name its fields: in pandas, save with orient="records".'
    return file.reject(part, Unreadable("malformed", reason))


def _longest(text: str, start: int) -> int:
    return limits.TABLE_SIZE if _TABLE.match(text, start) else limits.RECORD_SIZE


def _too_large(longest: int) -> Unreadable:
    problem = limits.too_large("JSON value", longest)
    return Unreadable(problem.kind, f"{problem.reason} As JSON Lines, an article a line, a file may be of any size.")


def _depth(value: Any) -> int:
    depth, level = 0, [value]
    while level := [item for item in level if isinstance(item, dict | list)]:
        depth += 1
        level = [child for item in level for child in (item.values() if isinstance(item, dict) else item)]
    return depth


def _not_json(error: ValueError | RecursionError) -> Unreadable:
    if isinstance(error, RecursionError):
        return limits.too_deep()
    cause = re.sub(r"( starting)? at$", "", getattr(error, "msg", str(error)))
    return Unreadable("malformed", f"This is not valid JSON: {cause}.")


class _Values:
    """The values of a file, and the items of those that are arrays, each with its JSON text, one in memory at a time.

    ijson streams too, but it turns a lone surrogate into "?" and stops at the NaN that Python and pandas write.
    """

    def __init__(self, lines: Lines) -> None:
        self._lines = lines
        self._buffer = ""
        self._at = 0

    def __iter__(self) -> Iterator[tuple[Any, str]]:
        while mark := self._next_mark():
            if mark != "[":
                yield self._value()
                continue
            self._at += 1
            if self._next_mark() == "]":
                yield [], "[]"
            while self._next_mark() != "]":
                yield self._value()
                if self._next_mark() == ",":
                    self._at += 1
            self._at += 1

    def _next_mark(self) -> str:
        while True:
            if space := _SPACE.match(self._buffer, self._at):
                self._at = space.end()
            if self._at < len(self._buffer) or not self._read_more():
                return self._buffer[self._at : self._at + 1]

    def _value(self) -> tuple[Any, str]:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                unfinished = error.msg.startswith("Unterminated") or len(self._buffer) - error.pos <= _LONGEST_TOKEN
                if not unfinished:
                    raise _not_json(error) from None
                if not self._read_more():
                    if self._buffer[error.pos :].lstrip().startswith(("}", "]")):
                        raise _not_json(error) from None
                    raise Unreadable("truncated", "The JSON breaks off, so the file is damaged or cut short.") from None
            except (ValueError, RecursionError) as error:
                raise _not_json(error) from None
            else:
                # A number at the end of the buffer may go on in the next block.
                if isinstance(value, int | float) and len(self._buffer) - end <= _LONGEST_TOKEN and self._read_more():
                    continue
                written, self._at = self._buffer[self._at : end], end
                return value, written

    def _read_more(self) -> bool:
        held = len(self._buffer) - self._at
        if held > (longest := _longest(self._buffer, self._at)):
            raise _too_large(longest)
        # Doubling keeps the repeated attempts on one long value linear.
        if more := self._lines.block(min(max(held, _BLOCK), longest + 1 - held)):
            self._buffer, self._at = self._buffer[self._at :] + more, 0
        return bool(more)
