"""One step of the network at a time, for negations whose other parts are given."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, Protocol

from negfocus.model.backend import Backend
from negfocus.model.confidence import Calibration
from negfocus.model.config import Config
from negfocus.model.decoding import Crf
from negfocus.model.inputs import Floats, Ints, PieceTokenizer, batch_candidates, batch_frames, by_length, pad
from negfocus.model.instance import Instance
from negfocus.model.labels import VERB, WordRole, can_be_focus
from negfocus.text.tokens import lay_out
from negfocus.text.words import Word, split_words

_NEVER = -1e4


class Steps(Protocol):
    """A loaded network's parts."""

    backend: Backend
    tokenizer: PieceTokenizer
    scope: Crf
    config: Config
    calibration: Calibration


@dataclass(frozen=True, slots=True)
class _Aligned:
    """An instance in the words that training cuts from the same tokens, where *Mr.* is two."""

    number: int  # among the instances
    words: list[Word]
    tokens: list[int]  # the token that each word is part of
    anchor: int  # the verb, or else the cue's first word
    cue: list[int]


def scopes(steps: Steps, instances: Sequence[Instance]) -> list[frozenset[int]]:
    """The tokens in each cue's scope, as CD-SCO draws it."""
    found = [frozenset[int]()] * len(instances)
    for batch in _batches(steps, instances, [min(one.cue, default=None) for one in instances]):
        _, _, scores, lengths = _frames(steps, batch, "cd-sco")
        for aligned, tags in zip(batch, steps.scope.best(scores, lengths), strict=True):
            # Backwards, so that a token's first word decides.
            inside = dict(zip(aligned.tokens[::-1], tags[::-1], strict=True))
            found[aligned.number] = frozenset(token for token, tag in inside.items() if tag)
    return found


def foci(steps: Steps, instances: Sequence[Instance]) -> list[frozenset[int]]:
    """The tokens of each focus: the verb, or one of the given roles."""
    found = [frozenset[int]()] * len(instances)
    for batch in _batches(steps, instances, [one.verb for one in instances]):
        words, states, scores, lengths = _frames(steps, batch, "news")
        for row, aligned in zip(scores, batch, strict=True):
            row[aligned.anchor, 0] = row[aligned.cue, 1] = _NEVER
        scopes = pad(steps.scope.best(scores, lengths), words.shape[1])
        options = [list(_candidates(instances[aligned.number], aligned, steps.config.roles)) for aligned in batch]
        candidates = batch_candidates([[role for role, _ in own] for own in options], steps.config.roles)
        choices = steps.backend.fetch(steps.backend.run("focus", words, states, scopes, *candidates)[0])
        choices[:, 0] += steps.calibration.verb_bias
        for aligned, own, row in zip(batch, options, choices, strict=True):
            found[aligned.number] = frozenset(own[row[: len(own)].argmax()][1])
    return found


def _batches(steps: Steps, instances: Sequence[Instance], anchors: Sequence[int | None]) -> Iterator[list[_Aligned]]:
    every = [
        aligned
        for number, (instance, anchor) in enumerate(zip(instances, anchors, strict=True))
        if (aligned := _align(number, instance, anchor, steps.tokenizer, steps.config.window - 2))
    ]
    for group in by_length([steps.tokenizer.size(one.words) for one in every], steps.backend.batch_pieces):
        yield [every[position] for position in group]


def _align(
    number: int, instance: Instance, anchor: int | None, tokenizer: PieceTokenizer, room: int
) -> _Aligned | None:
    """As much around the anchor as the encoder takes, or None where the anchor is no word."""
    text, places = lay_out(instance.words)
    words, starts = split_words(text), [place.start for place in places]
    tokens = [bisect_right(starts, word.start) - 1 for word in words]
    if anchor is None or anchor not in tokens:
        return None
    edges = [0, *accumulate(len(tokenizer.tokenize(word.form)) for word in words)]
    first = bisect_left(edges, min(edges[tokens.index(anchor)] - room // 3, edges[-1] - room))
    window = slice(first, bisect_right(edges, edges[first] + room) - 1)
    tokens = tokens[window]
    cue = [i for i, token in enumerate(tokens) if token in instance.cue]
    return _Aligned(number, words[window], tokens, tokens.index(anchor), cue)


def _frames(steps: Steps, batch: Sequence[_Aligned], convention: str) -> tuple[Any, Any, Floats, Ints]:
    """The word vectors and the frames' states, both on the device, then the scope's emissions and the lengths."""
    words, _ = steps.backend.run("words", *steps.tokenizer.batch([one.words for one in batch]))
    anchors, cues, lengths = zip(*((one.anchor, one.cue, len(one.words)) for one in batch), strict=True)
    frames = batch_frames(
        anchors, cues, lengths, [steps.config.conventions.index(convention)] * len(batch), words.shape[1]
    )
    states, _, scope, _ = steps.backend.run("frames", words, *frames)
    return words, states, steps.backend.fetch(scope), frames.length


def _candidates(
    instance: Instance, aligned: _Aligned, labels: Sequence[str]
) -> Iterator[tuple[WordRole, Iterable[int]]]:
    """Each as the focus head knows it, without punctuation at its edges, and as the tokens that it stands for."""
    yield (VERB, range(aligned.anchor, aligned.anchor + 1)), [aligned.tokens[aligned.anchor]]
    for label, tokens in instance.roles:
        known = label if label in labels else label.removeprefix("C-")
        own = [i for i, token in enumerate(aligned.tokens) if token in tokens and not aligned.words[i].is_punctuation]
        if own and known in labels and can_be_focus(known):
            yield (known, range(own[0], own[-1] + 1)), tokens
