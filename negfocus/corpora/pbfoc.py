"""PB-FOC (Blanco and Moldovan, 2011), in the *SEM 2012 layout or with four id columns before the word."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from negfocus.corpora.brackets import read_brackets, write_brackets
from negfocus.corpora.examples import Example, Frame
from negfocus.corpora.lines import at_line, read_blocks
from negfocus.model.instance import Instance
from negfocus.negation import Role
from negfocus.spans import Span
from negfocus.text.cues import find_cues
from negfocus.text.tokens import lay_out
from negfocus.text.words import split_words

FOCUS, OUTSIDE = "FOCUS", "*"
FIXED = 8  # columns from the word to the dependency
_IDS = 4
_NO_SENTENCE = "-NONE-"  # keeps an instance at three sentences where the text has no neighbour

Rows = list[list[str]]


@dataclass(frozen=True, slots=True)
class Sentence:
    rows: Rows  # as the file has them
    example: Example | None = None  # None for context


def read_pbfoc(path: str) -> Iterator[Example]:
    """The target sentences, each with its context."""
    return (sentence.example for sentence in read_sentences(path) if sentence.example)


def read_sentences(path: str) -> list[Sentence]:
    """A target is a sentence with a negated verb marked. The others are context for the targets beside them."""
    blocks, sentences = list(read_blocks(path)), []
    marked = {place for place, (_, rows) in enumerate(blocks) if marked_in(rows)}
    for place, (number, rows) in enumerate(blocks):
        with at_line(path, number):
            own = without_ids(rows)
            if len(own[0]) < FIXED or any(len(row) != len(own[0]) for row in own):
                raise ValueError(f"expected the same number of columns, at least {FIXED}, on every line")
            verb = next((i for i, row in enumerate(own) if row[FIXED:][-2:-1] == ["N"]), None)
            if verb is None and place in marked:
                raise ValueError("a focus is marked, but no verb has N in the column before it")
            # The first and the last of three sentences may have a negated verb of their own, and are still context.
            is_context = place not in marked and place - place % 3 + 1 in marked
            sentences.append(Sentence(rows, None if verb is None or is_context else _example(own, verb)))
    context = ["", *map(_as_context, sentences), ""]
    return [
        replace(one, example=replace(one.example, previous=context[i], next=context[i + 2])) if one.example else one
        for i, one in enumerate(sentences)
    ]


def without_ids(rows: Rows) -> Rows:
    return [row[_IDS:] for row in rows] if all(row[0].endswith(".mrg") for row in rows) else rows


def marked_in(rows: Rows) -> frozenset[int]:
    return frozenset(i for i, row in enumerate(rows) if row[-1] == FOCUS)


def with_focus(rows: Rows, marked: frozenset[int]) -> Rows:
    return [[*row[:-1], FOCUS if i in marked else OUTSIDE] for i, row in enumerate(rows)]


def to_rows(instance: Instance) -> tuple[Rows, Rows, Rows]:
    """The previous, the target and the next sentence, with no focus marked and `_` where nothing is known."""

    def rows(words: Sequence[str], *columns: Sequence[str]) -> Rows:
        return [
            [word, str(i + 1), *"_" * (FIXED - 2), *(column[i] for column in columns), OUTSIDE]
            for i, word in enumerate(words)
        ]

    size, cue = len(instance.words), instance.cue
    spans = [(label.replace("ARG", "A"), words.start, words.stop) for label, words in instance.roles]
    spans += [("AM-NEG", cue[0], cue[-1] + 1)] if cue else []
    spans += [("V", instance.verb, instance.verb + 1)] if instance.verb is not None else []
    negated = ["N" if i == instance.verb else "-" for i in range(size)]
    before, after = (words or (_NO_SENTENCE,) for words in (instance.previous, instance.next))
    target = rows(instance.words, write_brackets(spans, size), negated)
    return rows(before, "-" * len(before)), target, rows(after, "-" * len(after))


def _as_context(sentence: Sentence) -> str:
    words = [row[0] for row in without_ids(sentence.rows)]
    return "" if sentence.example or words == [_NO_SENTENCE] else lay_out(words)[0]


def _example(rows: Rows, verb: int) -> Example:
    text, places = lay_out([row[0] for row in rows])
    columns = (read_brackets(row[column] for row in rows) for column in range(FIXED, len(rows[0]) - 2))
    spans = next((own for own in columns if any(label == "V" and a <= verb < b for label, a, b in own)), [])
    marked = tuple(places[i] for i in sorted(marked_in(rows)))
    if not marked:
        raise ValueError("no word is marked FOCUS")
    found = [Role(_label(label), Span(places[start].start, places[end - 1].end)) for label, start, end in spans]
    cues = [role.span for role in found if role.label == "ARGM-NEG"] or _possible_cues(text)
    cue = min(cues, key=lambda span: abs(span.end - places[verb].start), default=None)
    roles = tuple(role for role in found if role.label not in ("V", "C-V", "ARGM-NEG"))
    # The roles are automatic, so a focus may cross them: it goes to the one that holds most of it.
    holders = [*filter(None, [cue]), *(role.span for role in found)]
    best = max(holders, key=lambda span: sum(map(span.overlaps, marked)), default=None)
    focus = None
    if best and any(map(best.overlaps, marked)):
        focus = best if best != cue and any(role.span == best for role in roles) else places[verb]
    frame = Frame(places[verb], cue, roles, focus=focus, focus_words=marked)
    return Example(text, (frame,), convention="propbank", tokens=tuple(places))


def _possible_cues(text: str) -> list[Span]:
    """For a verb whose automatic roles miss the cue."""
    words = split_words(text)
    return [Span(words[cue.words[0]].start, words[cue.words[-1]].end) for cue in find_cues(words)]


def _label(short: str) -> str:
    return re.sub(r"\bA(?=[0-5M]\b)", "ARG", short).replace("PNC", "PRP")
