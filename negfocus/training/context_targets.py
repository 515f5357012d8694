"""A frame's speaker, replacement and alternative as what the context head is trained on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from negfocus.alternatives.edits import UNKNOWN, find_edits
from negfocus.corpora.examples import Frame
from negfocus.model.config import ContextConfig
from negfocus.model.context import ContextWord
from negfocus.model.inputs import Floats, Ints

UNLABELLED = -100  # what torch's cross entropy ignores


@dataclass(frozen=True, slots=True)
class ContextTarget:
    pointers: list[int]  # as `ContextScores.pointers` counts them
    kinds: Floats  # probabilities, which are all 0 where nothing is labelled
    kind: int
    edits: Ints | None  # (words, 2): an action and an insertion


def to_context_target(frame: Frame, words: Sequence[ContextWord], config: ContextConfig) -> ContextTarget:
    pointers = [*_pointers(frame, "speaker", words), *_pointers(frame, "instead", words)]
    kinds, kind, edits = np.zeros(len(config.kinds), dtype=np.float32), 0, None
    if frame.alternative and frame.alternative.kind in config.kinds:
        kind = config.kinds.index(frame.alternative.kind)
        if found := find_edits(words, frame.alternative.text):
            phrases = (edit.insertion if edit.insertion in config.insertions else UNKNOWN for edit in found)
            actions = (config.actions.index(edit.action) for edit in found)
            edits = np.array(list(zip(actions, map(config.insertions.index, phrases), strict=True)))
    if frame.alternative_odds is not None:
        kinds[0] = 1 - frame.alternative_odds
        kinds[kind] += frame.alternative_odds
    return ContextTarget(pointers, kinds, kind, edits)


def _pointers(frame: Frame, name: str, words: Sequence[ContextWord]) -> tuple[int, int]:
    if name not in frame.mentions:
        return UNLABELLED, UNLABELLED
    if not (mention := frame.mentions[name]):
        return 0, 0
    inside = [
        i for i, (place, word) in enumerate(words, 1) if place == mention.place and word.span.overlaps(mention.span)
    ]
    return (inside[0], inside[-1]) if inside else (UNLABELLED, UNLABELLED)
