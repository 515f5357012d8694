"""JSON Lines, an array of articles, or one article a file. The content says which, since `.json` is used for all."""

import json
from collections import deque
from itertools import count

from negfocus_storage.readers import limits
from negfocus_storage.readers.entry import BOM, Entry, Outcomes, read_line, rest_of_line
from negfocus_storage.readers.fields import absent_choice, to_record
from negfocus_storage.readers.records import Unreadable

_DECODER = json.JSONDecoder(strict=False)  # a raw tab in a string has only one reading
_WRAPPERS = ("articles", "data", "documents", "items", "posts", "records", "results")


def read(entry: Entry) -> Outcomes:
    text = entry.text()
    for number in count(1):
        if not (line := read_line(text)):
            return
        if len(line) > limits.RECORD_SIZE:
            deque(rest_of_line(text, line), maxlen=0)
            yield entry.reject(f"line {number}", limits.too_large())
        elif line := line.removeprefix(BOM).strip():
            try:
                entry.check_decoded(line)
                value = json.loads(line, strict=False)
            except Unreadable as problem:
                yield entry.reject(f"line {number}", problem)
            except (ValueError, RecursionError) as error:
                yield entry.reject(f"line {number}", Unreadable("malformed", f"Not JSON: {error}"))
            else:
                if isinstance(value, dict):
                    yield to_record(entry, f"line {number}", value, absent_choice(value, entry.options))
                else:
                    yield entry.reject(f"line {number}", Unreadable("malformed", "Not a JSON object."))
