"""Sentence boundaries that do not depend on how a text was wrapped or typeset."""

import re
from collections.abc import Iterator

import sentencex

from negfocus.spans import Span
from negfocus.text.words import visible, visible_places

# Every row repeats its sentence, so text without full stops is cut, to keep the output linear in the input.
LONGEST_SENTENCE = 4000
_WIDEST_WRAP = 200

# These patterns each open with one set of characters, for which `re` searches several times faster.
_BREAKS = r"\n\r\x0b\x0c\x85\u2028"
_NEWLINE = rf"[{_BREAKS}](?:(?<=\r)\n)?+"
_LINE_BREAK = re.compile(_NEWLINE)
_PARAGRAPH_BREAK = re.compile(rf"[{_BREAKS}\u2029](?:(?<=\u2029)|(?:(?<=\r)\n)?+[^\S\r\n]*+{_NEWLINE})")
_ODD_SPACES = r"\t\x1c-\x1f\xa0\u1680\u2000-\u200a\u2029\u202f\u205f\u3000"
# The splitter keeps a quotation or a bracket in one piece, however many sentences it holds, so it is shown neither.
_HIDDEN = re.compile(rf"""[{_BREAKS}{_ODD_SPACES}"“”„«»()\[\]`\ud800-\udfff'](?<!\w'(?=\w))""")
_OPENERS = "\"“„«(['‘`"
_RUNS_ON = re.compile(
    r"(?:[,;&-]|n['’]t|\b(?:a|an|and|as|at|but|by|for|from|in|is|never|nor|not|of|on|or|that|the|to|until|was|with))$",
    re.IGNORECASE,
)


def split_sentences(text: str) -> list[Span]:
    """The sentences of a text, without the white space around them."""
    if (shown := visible(text)) != text:
        places = visible_places(text)
        return [Span(places[span.start], places[span.end - 1] + 1) for span in split_sentences(shown)]
    sentences: list[Span] = []
    for start, end in _paragraphs(text):
        for left, right in _between(_sentence_starts(text[start:end]), end - start):
            sentences += _trim_and_cap(text, start + left, start + right)
    return sentences


def _between(cuts: list[int], end: int) -> Iterator[tuple[int, int]]:
    return zip([0, *cuts], [*cuts, end], strict=True)


def _paragraphs(text: str) -> Iterator[tuple[int, int]]:
    for start, end in _between([match.end() for match in _PARAGRAPH_BREAK.finditer(text)], len(text)):
        block = text[start:end].rstrip()
        yield from ((start + left, start + right) for left, right in _between(_meant_breaks(block), len(block)))


def _meant_breaks(block: str) -> list[int]:
    """The single line breaks that end a heading or a paragraph, as against those left by wrapping."""
    breaks = [match.end() for match in _LINE_BREAK.finditer(block)]
    if not breaks:
        return []
    lines = [block[start:end].strip() for start, end in _between(breaks, len(block))]
    width = max(map(len, lines))
    meant = []
    for place, line, following in zip(breaks, lines, lines[1:], strict=False):
        word = following.split(" ", 1)[0]
        would_have_fitted = width > _WIDEST_WRAP or len(line) + len(word) < 0.8 * width
        if would_have_fitted and not word.lstrip(_OPENERS)[:1].islower() and not _RUNS_ON.search(line[-8:]):
            meant.append(place)
    return meant


def _sentence_starts(paragraph: str) -> list[int]:
    shown = _HIDDEN.sub(" ", paragraph.replace("’", "'").replace("‘", "'"))
    starts = []
    for boundary in sentencex.get_sentence_boundaries("en", shown)[1:]:
        start = boundary["start_index"]
        while start < len(shown) and shown[start] == " ":
            start += 1
        if start == len(shown) or (
            shown[start].islower() and shown[max(0, start - 8) : start].rstrip().endswith(("?", "!"))
        ):
            continue  # "Why not?" she asked.
        while paragraph[start - 1] in _OPENERS:
            start -= 1
        starts.append(start)
    return starts


def _trim_and_cap(text: str, start: int, end: int) -> Iterator[Span]:
    while start < end:
        piece = text[start : min(end, start + LONGEST_SENTENCE)]
        if start + len(piece) < end and (space := piece.rfind(" ", len(piece) // 2)) > 0:
            piece = piece[:space]
        if stripped := piece.strip():
            left = start + len(piece) - len(piece.lstrip())
            yield Span(left, left + len(stripped))
        start += len(piece)
