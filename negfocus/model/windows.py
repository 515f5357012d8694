"""The stretches of a sentence that the encoder reads: all of it, or a window around each cue of a long one."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from negfocus.model.inputs import WINDOW, Speller
from negfocus.text.cues import find_cues
from negfocus.text.words import Word, split_words

_ROOM = WINDOW - 2  # less the encoder's opening and closing marks


@dataclass(frozen=True, slots=True)
class Window:
    words: tuple[Word, ...]
    cues: tuple[range, ...]  # those that this window answers for


def windows(sentence: str, speller: Speller) -> Iterator[Window]:
    words = split_words(sentence)
    cues = find_cues(words)
    edges = [0, *accumulate(len(speller.spell(word.form)) for word in words)]
    while cues:
        left = max(0, min(edges[cues[0].start] - _ROOM // 3, edges[-1] - _ROOM))
        first = bisect_left(edges, left)
        stop = bisect_right(edges, edges[first] + _ROOM) - 1
        reach = edges[stop] if stop == len(words) else edges[stop] - _ROOM // 3
        taken = max(1, bisect_right(cues, reach, key=lambda cue: edges[cue.stop]))
        inside = tuple(range(cue.start - first, cue.stop - first) for cue in cues[:taken])
        yield Window(tuple(words[first:stop]), inside)
        cues = cues[taken:]
