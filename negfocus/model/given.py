"""One step of the network at a time, for negations whose other parts are given."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from negfocus.instance import Instance
from negfocus.model.inputs import WINDOW, Floats, Ints, Speller, batch_candidates, batch_frames, by_length, pad
from negfocus.model.labels import ROLES, VERB, WordRole, can_be_focus
from negfocus.model.predictor import Predictor
from negfocus.text.tokens import lay_out
from negfocus.text.words import Word, split_words

_NEVER = -1e4
_ROOM = WINDOW - 2  # less the encoder's opening and closing marks


@dataclass(frozen=True, slots=True)
class _Reading:
    """An instance in the words that training cuts from the same tokens, where *Mr.* is two."""

    number: int  # among the instances
    words: list[Word]
    tokens: list[int]  # the token that each word is part of
    anchor: int  # the verb, or else the cue's first word
    cue: list[int]


def given_scopes(predictor: Predictor, instances: Sequence[Instance]) -> list[frozenset[int]]:
    """The tokens in each cue's scope, as CD-SCO draws it."""
    found = [frozenset[int]()] * len(instances)
    for batch in _batches(predictor, instances, [min(one.cue, default=None) for one in instances]):
        _, _, scores, lengths = _frames(predictor, batch, "cd-sco")
        for reading, tags in zip(batch, predictor.scope.best(scores, lengths), strict=True):
            # Backwards, so that a token's first word decides.
            inside = dict(zip(reading.tokens[::-1], tags[::-1], strict=True))
            found[reading.number] = frozenset(token for token, tag in inside.items() if tag)
    return found


def given_foci(predictor: Predictor, instances: Sequence[Instance]) -> list[frozenset[int]]:
    """The tokens of each focus: the verb, or one of the given roles."""
    found = [frozenset[int]()] * len(instances)
    for batch in _batches(predictor, instances, [one.verb for one in instances]):
        words, states, scores, lengths = _frames(predictor, batch, "news")
        for row, reading in zip(scores, batch, strict=True):
            row[reading.anchor, 0] = row[reading.cue, 1] = _NEVER
        scopes = pad(predictor.scope.best(scores, lengths), words.shape[1])
        options = [list(_candidates(instances[reading.number], reading)) for reading in batch]
        candidates = batch_candidates([[role for role, _ in own] for own in options])
        choices = predictor.backend.fetch(predictor.backend.run("focus", words, states, scopes, *candidates)[0])
        choices[:, 0] += predictor.calibration.verb_bias
        for reading, own, row in zip(batch, options, choices, strict=True):
            found[reading.number] = frozenset(own[row[: len(own)].argmax()][1])
    return found


def _batches(
    predictor: Predictor, instances: Sequence[Instance], anchors: Sequence[int | None]
) -> Iterator[list[_Reading]]:
    readings = [
        reading
        for number, (instance, anchor) in enumerate(zip(instances, anchors, strict=True))
        if (reading := _read(number, instance, anchor, predictor.speller))
    ]
    for group in by_length([predictor.speller.size(one.words) for one in readings], predictor.backend.batch_pieces):
        yield [readings[position] for position in group]


def _read(number: int, instance: Instance, anchor: int | None, speller: Speller) -> _Reading | None:
    """As much around the anchor as the encoder takes, or None where the anchor is no word."""
    text, places = lay_out(instance.words)
    words, starts = split_words(text), [place.start for place in places]
    tokens = [bisect_right(starts, word.start) - 1 for word in words]
    if anchor is None or anchor not in tokens:
        return None
    edges = [0, *accumulate(len(speller.spell(word.form)) for word in words)]
    first = bisect_left(edges, min(edges[tokens.index(anchor)] - _ROOM // 3, edges[-1] - _ROOM))
    window = slice(first, bisect_right(edges, edges[first] + _ROOM) - 1)
    tokens = tokens[window]
    cue = [i for i, token in enumerate(tokens) if token in instance.cue]
    return _Reading(number, words[window], tokens, tokens.index(anchor), cue)


def _frames(predictor: Predictor, batch: Sequence[_Reading], convention: str) -> tuple[Any, Any, Floats, Ints]:
    """The word vectors and the frames' states, both on the device, then the scope's emissions and the lengths."""
    words, _ = predictor.backend.run("words", *predictor.speller.batch([one.words for one in batch]))
    anchors, cues, lengths = zip(*((one.anchor, one.cue, len(one.words)) for one in batch), strict=True)
    frames = batch_frames(anchors, cues, lengths, [convention] * len(batch), words.shape[1])
    states, _, scope, _ = predictor.backend.run("frames", words, *frames)
    return words, states, predictor.backend.fetch(scope), frames.length


def _candidates(instance: Instance, reading: _Reading) -> Iterator[tuple[WordRole, Iterable[int]]]:
    """Each as the focus head knows it, without punctuation at its edges, and as the tokens that it stands for."""
    yield (VERB, range(reading.anchor, reading.anchor + 1)), [reading.tokens[reading.anchor]]
    for label, tokens in instance.roles:
        known = label if label in ROLES else label.removeprefix("C-")
        own = [i for i, token in enumerate(reading.tokens) if token in tokens and not reading.words[i].is_punctuation]
        if own and known in ROLES and can_be_focus(known):
            yield (known, range(own[0], own[-1] + 1)), tokens
