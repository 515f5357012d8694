"""PB-FOC (Blanco and Moldovan, 2011), in the *SEM 2012 layout or with four id columns before the word."""

import re
from collections.abc import Iterator

from negfocus.spans import Role, Span
from negfocus.training.corpora.brackets import read_brackets
from negfocus.training.corpora.lines import at_line, read_blocks
from negfocus.training.examples import Example, Frame, lay_out

_IDS, _FIXED = 4, 8


def read_pbfoc(path: str) -> Iterator[Example]:
    """The target sentences. The context around each has no negated verb marked, and is passed over."""
    for number, rows in read_blocks(path):
        with at_line(path, number):
            rows = [row[_IDS:] if row[0].endswith(".mrg") else row for row in rows]
            if len(rows[0]) < _FIXED or any(len(row) != len(rows[0]) for row in rows):
                raise ValueError(f"expected the same number of columns, at least {_FIXED}, on every line")
            verb = next((i for i, row in enumerate(rows) if row[_FIXED:][-2:-1] == ["N"]), None)
            example = None if verb is None else _example(rows, verb)
        if example:
            yield example


def _example(rows: list[list[str]], verb: int) -> Example:
    text, places = lay_out([row[0] for row in rows])
    columns = (read_brackets(row[column] for row in rows) for column in range(_FIXED, len(rows[0]) - 2))
    spans = next((own for own in columns if any(label == "V" and a <= verb < b for label, a, b in own)), [])
    marked = {i for i, row in enumerate(rows) if row[-1] == "FOCUS"}
    if not marked:
        raise ValueError("no word is marked FOCUS")
    found = {
        Role(_label(label), Span(places[start].start, places[end - 1].end)): len(marked & set(range(start, end)))
        for label, start, end in spans
    }
    cue = next((role.span for role in found if role.label == "ARGM-NEG"), None)
    roles = tuple(role for role in found if role.label not in ("V", "C-V", "ARGM-NEG"))
    # The roles are automatic, so a focus may cross them: it goes to the one that holds most of it.
    best = max(found, key=found.__getitem__, default=None)
    focus = None if best is None or not found[best] else best.span if best in roles else places[verb]
    return Example(text, (Frame(places[verb], cue, roles, focus=focus),), convention="propbank")


def _label(short: str) -> str:
    return re.sub(r"\bA(?=[0-5M]\b)", "ARG", short).replace("PNC", "PRP")
