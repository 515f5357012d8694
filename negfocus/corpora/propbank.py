"""PropBank frames joined to their words, as `negfocus data fetch` writes them, with the project's focus labels."""

import csv
from collections.abc import Iterator
from functools import cache

from pydantic import BaseModel

from negfocus.corpora import PACKAGED
from negfocus.corpora.examples import Example, Frame, Syntax
from negfocus.corpora.lines import at_line, read_records
from negfocus.negation import Role
from negfocus.spans import Span
from negfocus.text.cues import may_negate
from negfocus.text.tokens import lay_out

FOCUS_LABELS = PACKAGED / "propbank-focus.tsv"


class _Argument(BaseModel):
    label: str
    start: int
    end: int


class _Frame(BaseModel):
    predicate: int
    args: list[_Argument]


class _Sentence(BaseModel):
    doc: str
    sent: int
    words: list[str]
    xpos: list[str]
    frames: list[_Frame]
    heads: list[int] | None = None
    deprels: list[str] | None = None


def read_propbank(path: str) -> Iterator[Example]:
    """Every sentence that has a verb with arguments, negated or not."""
    for number, line in read_records(path):
        with at_line(path, number):
            try:
                example = _example(_Sentence.model_validate_json(line))
            except IndexError:
                raise ValueError("a frame, tag or head points past the sentence's words") from None
        if example.frames:
            yield example


@cache
def _foci() -> dict[tuple[str, int, int], tuple[int, int] | None]:
    with FOCUS_LABELS.open(encoding="utf-8", newline="") as file:
        return {
            (row["doc"], int(row["sent"]), int(row["predicate"])): (
                None if row["focus_role"] == "V" else (int(row["focus_start"]), int(row["focus_end"]))
            )
            for row in csv.DictReader(file, delimiter="\t")
        }


def _example(sentence: _Sentence) -> Example:
    # MASC's transcripts hold markup as tokens. Blanking them keeps the frames' positions.
    text, places = lay_out(
        ["" if sentence.xpos[i] in ("CODE", "SU") else word for i, word in enumerate(sentence.words)]
    )

    def span(start: int, end: int) -> Span:
        return Span(places[start].start, places[end - 1].end)

    frames = []
    for frame in sentence.frames:
        if not frame.args or not sentence.xpos[frame.predicate].startswith(("V", "MD")):
            continue
        verb = places[frame.predicate]
        roles = [Role(arg.label, span(arg.start, arg.end)) for arg in frame.args]
        cue = next((role.span for role in roles if role.label == "ARGM-NEG" and may_negate(role.span.of(text))), None)
        focus = None
        if cue and (key := (sentence.doc, sentence.sent, frame.predicate)) in _foci():
            focus = span(*bounds) if (bounds := _foci()[key]) else verb
        frames.append(Frame(verb, cue, tuple(role for role in roles if role.label != "ARGM-NEG"), focus=focus))

    syntax = [Syntax(place, sentence.xpos[i]) for i, place in enumerate(places)]
    if sentence.heads and sentence.deprels:
        syntax = [  # The root is its own head.
            Syntax(word.word, word.tag, places[head - 1] if head else word.word, relation)
            for word, head, relation in zip(syntax, sentence.heads, sentence.deprels, strict=True)
        ]
    # PropBank leaves "nor" and elided verbs unmarked, so its silence about a cue settles nothing.
    return Example(text, tuple(frames), tuple({f.cue: 0 for f in frames if f.cue}), tuple(syntax), "propbank")
