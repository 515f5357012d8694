"""The stretches of a sentence that the encoder reads: all of it, or a window around each cue of a long one."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from negfocus.model.inputs import PieceTokenizer
from negfocus.negation import Cue
from negfocus.text.words import Word


@dataclass(frozen=True, slots=True)
class Window:
    words: range  # among the sentence's
    cues: tuple[Cue, ...]  # those that this window answers for, counted from its first word


def windows(words: Sequence[Word], cues: Sequence[Cue], tokenizer: PieceTokenizer, size: int) -> Iterator[Window]:
    room = size - 2  # less the encoder's opening and closing marks
    edges = [0, *accumulate(len(tokenizer.tokenize(word.form)) for word in words)]
    while cues:
        first = bisect_left(edges, max(0, min(edges[cues[0].words.start] - room // 3, edges[-1] - room)))
        stop = bisect_right(edges, edges[first] + room) - 1
        reach = edges[stop] if stop == len(words) else edges[stop] - room // 3
        taken = max(1, bisect_right(cues, reach, key=lambda cue: edges[cue.words.stop]))
        inside = (Cue(cue.kind, range(cue.words.start - first, cue.words.stop - first)) for cue in cues[:taken])
        yield Window(range(first, stop), tuple(inside))
        cues = cues[taken:]
