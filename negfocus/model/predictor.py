"""The network's steps in order, with decoding between them, over batches of like length."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from negfocus.model.backend import Backend
from negfocus.model.confidence import Calibration
from negfocus.model.decoding import Array, Chain, library_of
from negfocus.model.encoding import Encoded
from negfocus.model.inputs import CandidateBatch, FrameBatch, Ints, Speller, by_length, pad
from negfocus.model.labels import FOCUS_LABELS, ROLES, VERB, WordRole, can_be_focus, roles_to_tags
from negfocus.model.predictions import Frames, Predictions

_NEVER = -1e4
_OPENS_CANDIDATE = np.array([False, *(flag for label in ROLES for flag in (can_be_focus(label), False))])

# For each sentence's words and the place of its negated verb, that verb's roles: disjoint, in order, and from `ROLES`.
RoleLabeller = Callable[[Sequence[tuple[Sequence[str], int]]], list[list[WordRole]]]


class Predictor:
    def __init__(
        self, backend: Backend, speller: Speller, roles: Chain, scope: Chain, calibration: Calibration
    ) -> None:
        self.backend = backend
        self.speller = speller
        self.labeller: RoleLabeller | None = None  # stands in for the network's own roles
        self.roles = roles
        self.scope = scope
        self.calibration = calibration

    def predict(self, encoded: Encoded) -> Predictions:
        groups = by_length(encoded.sizes.tolist(), self.backend.batch_pieces)
        batches = [frames for group in groups for frames in self._fitting(encoded, np.array(group))]
        return Predictions(encoded, batches, self.calibration)

    def _fitting(self, encoded: Encoded, windows: Ints) -> list[Frames]:
        try:
            with self.backend.bounded():
                return self._batch(encoded, windows)
        except MemoryError:
            if len(windows) == 1:
                raise
        # Outside the handler, whose traceback would keep the failed batch's tensors alive.
        half = len(windows) // 2
        self.backend.batch_pieces = min(self.backend.batch_pieces, half * int(encoded.sizes[windows[-1]]))
        return self._fitting(encoded, windows[:half]) + self._fitting(encoded, windows[half:])

    def _batch(self, encoded: Encoded, windows: Ints) -> list[Frames]:
        run, fetch = self.backend.run, self.backend.fetch
        sentences, punctuation, wordlike = encoded.batch(windows)
        words, tag_scores = run("words", *sentences)
        places = np.arange(words.shape[1])

        rows, cues = encoded.cues(windows)
        in_cue = (cues[:, :1] <= places) & (places < cues[:, 1:])
        verb_scores = fetch(run("verbs", words[rows], cues[:, 0].copy(), encoded.lengths[windows[rows]])[0])
        negating, verbs = ((verb_scores > 0) & wordlike[rows] & ~in_cue).nonzero()
        if not len(verbs):
            return []
        rows, in_cue = rows[negating], in_cue[negating]
        words, windows = words[rows], windows[rows]
        lengths = encoded.lengths[windows]

        frames = FrameBatch(verbs.copy(), in_cue.astype(np.int64), lengths, np.zeros_like(lengths))
        states, role_scores, scope_scores, mood_scores = run("frames", words, *frames)
        role_scores, scope_scores = _constrained(
            role_scores, scope_scores, in_cue, places == verbs[:, None], punctuation[rows]
        )
        if self.labeller:
            given = self.labeller(
                [
                    ([word.form for word in encoded.words(w)], verb)
                    for w, verb in zip(windows, verbs.tolist(), strict=True)
                ]
            )
            _impose(role_scores, given, cues[negating])
        path, scope = self.roles.paths(role_scores, lengths), self.scope.paths(scope_scores, lengths)
        roles = fetch(path)

        focus_scores = fetch(run("focus", words, states, scope, *_candidates(verbs, roles))[0])
        focus_scores[:, 0] += self.calibration.verb_bias
        chances, goes_on = map(fetch, self.roles.chances(role_scores, lengths, path))
        return [
            Frames(
                window=windows,
                cue=cues[negating],
                verb=verbs,
                verb_score=verb_scores[negating, verbs],
                mood=fetch(mood_scores.argmax(axis=1)),
                tags=fetch(tag_scores.argmax(axis=2))[rows],
                roles=roles,
                scope=fetch(scope),
                role_chances=chances,
                goes_on=goes_on,
                focus_scores=focus_scores,
            )
        ]


def _constrained(
    roles: Array, scope: Array, cue: NDArray[np.bool_], verb: NDArray[np.bool_], punctuation: NDArray[np.bool_]
) -> tuple[Array, Array]:
    """No role holds the verb or the cue, or starts with punctuation. The scope has the verb and not the cue."""
    xp = library_of(roles)
    roles, scope = (xp.asarray(scores, dtype=xp.float32, copy=True) for scores in (roles, scope))
    roles[(*(cue | verb).nonzero(), slice(1, None))] = _NEVER
    roles[(*punctuation.nonzero(), slice(1, None, 2))] = _NEVER
    scope[(*verb.nonzero(), 0)] = scope[(*cue.nonzero(), 1)] = _NEVER
    return roles, scope


def _impose(scores: Array, roles: Sequence[Sequence[WordRole]], cues: Ints) -> None:
    """Leave these roles as the only path, so that the focus is chosen among them. None keeps the cue."""
    roles = [list(_without(range(*cue), own)) for cue, own in zip(cues.tolist(), roles, strict=True)]
    tags = pad([roles_to_tags(own, scores.shape[1]) for own in roles])
    scores[:] = _NEVER
    scores[(*np.indices(tags.shape), tags)] = 0


def _without(cue: range, roles: Sequence[WordRole]) -> Iterator[WordRole]:
    for label, words in roles:
        before, after = range(words.start, min(words.stop, cue.start)), range(max(words.start, cue.stop), words.stop)
        if kept := max(before, after, key=len):
            yield label, kept


def _candidates(verbs: Ints, tags: Ints) -> CandidateBatch:
    """`focus_candidates` for a whole batch, straight from the role tags."""
    opens, width = _OPENS_CANDIDATE[tags], tags.shape[1]
    rows, starts = opens.nonzero()
    slots = opens.cumsum(axis=1)[rows, starts]
    edges = np.where((tags > 0) & (tags % 2 == 0), width, np.arange(width))
    next_edge = np.minimum.accumulate(np.pad(edges, [(0, 0), (0, 1)], constant_values=width)[:, ::-1], axis=1)[:, ::-1]
    batch = np.zeros((3, len(tags), 1 + slots.max(initial=0)), dtype=np.int64)
    batch[:, :, 0] = verbs, verbs + 1, np.full_like(verbs, FOCUS_LABELS.index(VERB))
    batch[:, rows, slots] = starts, next_edge[rows, starts + 1], tags[rows, starts] // 2
    return CandidateBatch(*batch)
