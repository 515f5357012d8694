"""Whose words a stretch of text is: where quotations open and close, and where an interview changes turn."""

import re
from collections.abc import Iterator, Sequence

from negfocus.spans import Span

# A single mark counts only where it cannot be an apostrophe: before a capital, or after a stop.
_OPENS, _CLOSES = r"(?<!\S.)(?=[A-Z])", r"(?<=[,.!?].)"
_MARK = re.compile(f"\"|“|”|„|``|''|'{_OPENS}|‘{_OPENS}|'{_CLOSES}|’{_CLOSES}")
_BEFORE_OPENING = " \n\r\t\u00a0([—"
_NAME = r"[A-Z][\w.'’-]*(?: [A-Z][\w.'’-]*){0,3}"
_TURN = re.compile(rf"(?:({_NAME}) ?:|\(\(({_NAME})\)\))\s")
_NAMELESS = frozenset({"Q", "A", "Question", "Answer"})
_FEWEST_TURNS = 3


def quotation_changes(sentence: str, open_mark: str) -> Iterator[tuple[int, str]]:
    """Each place at which a quotation opens or closes, and the mark that is open after it: `"`, `'` or none."""
    for match in _MARK.finditer(sentence):
        mark, place = match[0], match.start()
        leads = place == 0 or sentence[place - 1] in _BEFORE_OPENING
        if mark not in "'‘’":
            open_mark = '"' if mark in ("“", "„", "``") or (mark == '"' and leads) else ""
        elif open_mark != '"':
            open_mark = "'" if leads else ""
        yield place, open_mark


def open_quotations(sentences: Sequence[str], new_paragraph: Sequence[bool]) -> list[tuple[int, str] | None]:
    """For each sentence that starts inside a quotation, the sentence in which that opened, and its mark."""
    found: list[tuple[int, str] | None] = []
    current = None
    for place, sentence in enumerate(sentences):
        if current and new_paragraph[place] and not _MARK.match(sentence):
            current = None  # a quotation that goes on opens each paragraph anew
        found.append(current)
        for _, mark in quotation_changes(sentence, current[1] if current else ""):
            current = (current or (place, mark)) if mark else None
    return found


def interview_turns(text: str, sentences: Sequence[Span], new_paragraph: Sequence[bool]) -> list[str | None]:
    """For each sentence, the label of the turn that it is in. Labels make an interview only where they alternate."""
    labels = {
        place: match[1] or match[2]
        for place, span in enumerate(sentences)
        if (new_paragraph[place] or not place) and (match := _TURN.match(text, span.start))
    }
    names = set(labels.values())
    if len(labels) < _FEWEST_TURNS or not 1 < len(names) < len(labels):
        return [None] * len(sentences)
    turns: list[str | None] = []
    current, last = None, max(labels)
    for place in range(len(sentences)):
        if place > last and new_paragraph[place]:
            current = None  # what follows the last turn's paragraph is as likely the writer's
        current = labels.get(place, current)
        turns.append(None if current in _NAMELESS else current)
    return turns
