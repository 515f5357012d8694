"""CD-SCO in the *SEM 2012 format: seven columns, then cue, scope and event for each negation."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from negfocus.corpora.examples import Example, Frame
from negfocus.corpora.lines import at_line, read_blocks
from negfocus.text.tokens import lay_out

WORD, TAG, _FIXED = 3, 5, 7
Marks = dict[int, str]  # by position, a word or the part of it that is meant


@dataclass(frozen=True, slots=True)
class Marked:
    """One negation's three columns."""

    cue: Marks
    scope: Marks
    event: Marks


@dataclass(frozen=True, slots=True)
class Sentence:
    line: int
    rows: list[list[str]]  # the seven fixed columns
    negations: list[Marked]

    def example(self) -> Example:
        """CD-SCO names no verbs, so each frame hangs on its cue's first word."""
        text, places = lay_out([row[WORD] for row in self.rows])
        frames = []
        for negation in self.negations:
            cue, scope = (tuple(places[i] for i in marks) for marks in (negation.cue, negation.scope))
            frames.append(Frame(cue[0], cue[0], scope=scope, cue_words=cue))
        return Example(text, tuple(frames), convention="cd-sco", tokens=tuple(places))


def read_cdsco(path: str) -> Iterator[Example]:
    """The sentences with a negation."""
    return (sentence.example() for sentence in read_sentences(path) if sentence.negations)


def read_sentences(path: str) -> Iterator[Sentence]:
    for number, rows in read_blocks(path):
        width = len(rows[0])
        for line, row in enumerate(rows, number):
            if len(row) != width or not (row[_FIXED:] == ["***"] or (width > _FIXED and (width - _FIXED) % 3 == 0)):
                with at_line(path, line):
                    raise ValueError(
                        "expected seven columns, then *** or three for each negation, on every line of a sentence"
                    )
        columns = [{i: row[column] for i, row in enumerate(rows) if row[column] != "_"} for column in range(width)]
        negations = [Marked(*columns[first : first + 3]) for first in range(_FIXED, width - 2, 3)]
        with at_line(path, number):
            for place, negation in enumerate(negations):
                if not negation.cue:
                    raise ValueError(f"column {_FIXED + 3 * place + 1} marks no cue")
        yield Sentence(number, [row[:_FIXED] for row in rows], negations)


def to_blocks(sentences: Iterable[Sentence]) -> Iterator[list[list[str]]]:
    for sentence in sentences:
        columns = [marks for one in sentence.negations for marks in (one.cue, one.scope, one.event)]
        yield [row + ([marks.get(i, "_") for marks in columns] or ["***"]) for i, row in enumerate(sentence.rows)]
