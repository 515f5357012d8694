"""The network's steps in order, with decoding between them, over batches of like length."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from numpy.typing import NDArray

from negfocus.model import context, given
from negfocus.model.backend import Backend
from negfocus.model.decoding import Array, Crf, library_of
from negfocus.model.encoding import CUE_IN_ROLE, CUE_START, CUE_STOP, Encoded, Ragged
from negfocus.model.files import Manifest
from negfocus.model.inputs import CandidateBatch, Floats, FrameBatch, Ints, PieceTokenizer, by_length, pad, row_sums
from negfocus.model.instance import Instance
from negfocus.model.labels import WordRole, can_be_focus, roles_to_tags
from negfocus.model.pointers import best_spans
from negfocus.model.predictions import Contexts, Frames, NetworkPredictions
from negfocus.model.system import RoleLabeller
from negfocus.negation import CUE_KINDS

_NEVER = -1e4
_ARGUMENT = CUE_KINDS.index("argument")


class Predictor:
    """The default `System`. A `labeller` stands in for the network's own roles."""

    def __init__(
        self,
        backend: Backend,
        tokenizer: PieceTokenizer,
        roles: Crf,
        scope: Crf,
        manifest: Manifest,
        labeller: RoleLabeller | None = None,
    ) -> None:
        self.backend = backend
        self.tokenizer = tokenizer
        self.roles = roles
        self.scope = scope
        self.config = manifest.config
        self.calibration = manifest.calibration
        self._labeller = labeller

    def infer(self, encoded: Encoded) -> NetworkPredictions:
        groups = map(np.array, by_length(encoded.sizes.tolist(), self.backend.batch_pieces))
        with ThreadPoolExecutor(self.backend.lanes) as lanes:
            found = (lanes.map if self.backend.lanes > 1 else map)(partial(self._fitting, encoded), groups)
            batches = [frames for own in found for frames in own]
        return NetworkPredictions(batches, self.config, self.calibration)

    def scopes(self, instances: Sequence[Instance]) -> list[frozenset[int]]:
        return given.scopes(self, instances)

    def foci(self, instances: Sequence[Instance]) -> list[frozenset[int]]:
        return given.foci(self, instances)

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
        sentences, (punctuation, wordlike, adjective) = encoded.batch(windows)
        words, tag_scores = run("words", *sentences)
        places = np.arange(words.shape[1])

        rows, cues = encoded.cues(windows)
        in_cue = (cues[:, CUE_START, None] <= places) & (places < cues[:, CUE_STOP, None])
        verb_scores = fetch(run("verbs", words[rows], cues[:, CUE_START].copy(), encoded.lengths[windows[rows]])[0])
        verb_scores = np.where(wordlike[rows] & ~in_cue, verb_scores, _NEVER)
        negating, verbs = _negated(verb_scores, self.calibration.cue_threshold).nonzero()
        if not len(verbs):
            return []
        verb_scores, tags = verb_scores[negating, verbs], fetch(tag_scores.argmax(axis=2))[rows[negating]]
        adjectives = adjective[rows[negating]] | (tags == self.config.parts_of_speech.index("JJ"))
        verbs = _past_adjectives(verbs, adjectives, tags, self.config.parts_of_speech, self.calibration.copula_reach)
        rows, cues = rows[negating], cues[negating]
        windows = windows[rows]
        lengths = encoded.lengths[windows]
        width = lengths.max()
        words, in_cue, punctuation = words[rows, :width], in_cue[negating, :width], punctuation[rows, :width]

        frames = FrameBatch(verbs.copy(), in_cue.astype(np.int64), lengths, np.zeros_like(lengths))
        states, role_scores, scope_scores, mood_scores = run("frames", words, *frames)
        role_scores, scope_scores = _constrained(
            role_scores, scope_scores, in_cue, cues[:, CUE_IN_ROLE] > 0, places[:width] == verbs[:, None], punctuation
        )
        if self._labeller:
            forms = ([word.form for word in encoded.text(window)[1]] for window in windows)
            labelled = self._labeller(list(zip(forms, verbs.tolist(), strict=True)))
            _impose(role_scores, labelled, cues, self.config.roles)
        path, scope = self.roles.paths(role_scores, lengths), self.scope.paths(scope_scores, lengths)
        roles = fetch(path)

        candidates = _candidates(verbs, roles, self.config.roles)
        focus_scores = fetch(run("focus", words, states, scope, *candidates)[0])
        focus_scores[:, 0] += self.calibration.verb_bias
        marginals, goes_on = map(fetch, self.roles.marginals(role_scores, lengths, path))
        return [
            Frames(
                window=windows,
                cue=cues,
                verb=verbs,
                verb_score=verb_scores,
                mood=fetch(mood_scores.argmax(axis=1)),
                tags=tags,
                roles=roles,
                scope=fetch(scope),
                role_marginals=marginals,
                goes_on=goes_on,
                focus_scores=focus_scores,
                contexts=self._contexts(encoded, windows, words, states, verbs) if self.config.context else None,
            )
        ]

    def _contexts(self, encoded: Encoded, windows: Ints, words: Array, states: Array, verbs: Ints) -> Contexts:
        rows, real = encoded.contexts.padded(windows)
        pieces, traits, own = (rows[..., column].copy() for column in (context.PIECE, context.TRAITS, context.OWN_WORD))
        lengths = real.sum(axis=1)
        outputs = self.backend.run("context", words, states, verbs.copy(), pieces, traits, own, lengths)
        pointers, kinds, actions, insertions, odds, summary = map(self.backend.fetch, outputs)
        # These are most of what a shard's predictions weigh, so they shed their padding.
        acts, phrases, chances = (Ragged(one[real], lengths) for one in (actions, insertions.astype(np.int16), odds))
        places = traits // context.TRAIT_SETS
        # Torn between "she" and her name, it is still sure that someone speaks, and either is better than nobody.
        speaker = best_spans(pointers[..., 0], pointers[..., 1], places, any_counts=0.5)
        instead = best_spans(pointers[..., 2], pointers[..., 3], places)
        return Contexts(speaker, instead, kinds, acts, phrases, chances, summary)


def _negated(scores: Floats, threshold: float) -> NDArray[np.bool_]:
    """Each cue's likely verbs. One that surely negates something takes its likeliest word, however doubtful."""
    probabilities = 1 / (1 + np.exp(-scores.clip(-50, 50)))
    is_best = np.arange(scores.shape[1]) == scores.argmax(axis=1)[:, None]
    return np.asarray((scores > 0) | (is_best & (row_sums(probabilities)[:, None] >= threshold)))


def _past_adjectives(verbs: Ints, adjectives: NDArray[np.bool_], tags: Ints, names: Sequence[str], reach: int) -> Ints:
    """An adjective that looks like a participle ("was not uncontested") gives way to the verb just before it."""
    is_verb, places = np.array([name.startswith("VB") for name in names])[tags], np.arange(tags.shape[1])
    near = is_verb & (places < verbs[:, None]) & (places >= verbs[:, None] - reach)
    is_adjective = adjectives[np.arange(len(verbs)), verbs]
    return np.where(is_adjective & near.any(axis=1), (near * places).argmax(axis=1), verbs)


def _constrained(
    roles: Array,
    scope: Array,
    cue: NDArray[np.bool_],
    in_role: NDArray[np.bool_],
    verb: NDArray[np.bool_],
    punctuation: NDArray[np.bool_],
) -> tuple[Array, Array]:
    """No role holds the verb or a plain cue, or starts with punctuation. The scope has the verb and not the cue."""
    xp = library_of(roles)
    roles, scope = (xp.asarray(scores, dtype=xp.float32, copy=True) for scores in (roles, scope))
    roles[(*(cue & ~in_role[:, None] | verb).nonzero(), slice(1, None))] = _NEVER
    roles[(*punctuation.nonzero(), slice(1, None, 2))] = _NEVER
    scope[(*verb.nonzero(), 0)] = scope[(*cue.nonzero(), 1)] = _NEVER
    return roles, scope


def _impose(scores: Array, roles: Sequence[Sequence[WordRole]], cues: Ints, labels: Sequence[str]) -> None:
    """Leave these roles as the only path, so that the focus is chosen among them. None keeps a plain cue."""
    roles = [
        [role for role in (own if kind == _ARGUMENT else _without(range(start, stop), own)) if role[0] in labels]
        for (start, stop, kind, _), own in zip(cues.tolist(), roles, strict=True)
    ]
    tags = pad([roles_to_tags(own, scores.shape[1], labels) for own in roles])
    scores[:] = _NEVER
    scores[(*np.indices(tags.shape), tags)] = 0


def _without(cue: range, roles: Sequence[WordRole]) -> Iterator[WordRole]:
    for label, words in roles:
        before, after = range(words.start, min(words.stop, cue.start)), range(max(words.start, cue.stop), words.stop)
        if kept := max(before, after, key=len):
            yield label, kept


def _candidates(verbs: Ints, tags: Ints, labels: Sequence[str]) -> CandidateBatch:
    """`focus_candidates` for a whole batch, straight from the role tags."""
    opens_candidate = np.array([False, *(flag for label in labels for flag in (can_be_focus(label), False))])
    opens, width = opens_candidate[tags], tags.shape[1]
    rows, starts = opens.nonzero()
    slots = opens.cumsum(axis=1)[rows, starts]
    edges = np.where((tags > 0) & (tags % 2 == 0), width, np.arange(width))
    next_edge = np.minimum.accumulate(np.pad(edges, [(0, 0), (0, 1)], constant_values=width)[:, ::-1], axis=1)[:, ::-1]
    batch = np.zeros((3, len(tags), 1 + slots.max(initial=0)), dtype=np.int64)
    batch[:, :, 0] = verbs, verbs + 1, np.full_like(verbs, len(labels))
    batch[:, rows, slots] = starts, next_edge[rows, starts + 1], tags[rows, starts] // 2
    return CandidateBatch(*batch)
