"""Cuts a sentence at the edges of its cue, scope and focus, for any medium to mark."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from negfocus.spans import Span


@dataclass(frozen=True, slots=True)
class Piece:
    """A stretch of a sentence that is marked the same way throughout."""

    text: str
    cue: bool
    scope: bool
    focus: bool


def pieces(sentence: str, cue: Span, scope: Sequence[Span], focus: Sequence[Span]) -> list[Piece]:
    """The whole sentence, in order. The spans may overlap in any way."""
    edges = {0, len(sentence)}.union(*((span.start, span.end) for span in (cue, *scope, *focus)))
    stretches = (Span(start, end) for start, end in pairwise(sorted(edges)))
    return [
        Piece(
            stretch.of(sentence),
            cue=cue.contains(stretch),
            scope=any(span.contains(stretch) for span in scope),
            focus=any(span.contains(stretch) for span in focus),
        )
        for stretch in stretches
    ]
