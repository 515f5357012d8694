"""The network's steps in order, with decoding between them, over batches of like length."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from negfocus.analysis import Analysis, FocusChoice
from negfocus.model.backend import Backend
from negfocus.model.confidence import Calibration, Evidence
from negfocus.model.decoding import Chain
from negfocus.model.inputs import Floats, Speller, batch_candidates, batch_frames, by_length, focus_candidates, pad
from negfocus.model.labels import MOODS, PARTS_OF_SPEECH, VERB, WordRole, roles_to_tags, tags_to_roles
from negfocus.model.windows import Window, windows

_NEVER = -1e4

# For each sentence's words and the place of its negated verb, that verb's roles: disjoint, in order, and from `ROLES`.
RoleLabeller = Callable[[Sequence[tuple[Sequence[str], int]]], list[list[WordRole]]]


class _Negated(NamedTuple):
    row: int  # the window's, in its batch
    cue: range
    verb: int
    chance: float


class Predictor:
    def __init__(
        self, backend: Backend, speller: Speller, roles: Chain, scope: Chain, calibration: Calibration
    ) -> None:
        self.backend = backend
        self.speller = speller
        self.labeller: RoleLabeller | None = None  # stands in for the network's own roles
        self._roles = roles
        self.scope = scope
        self.calibration = calibration

    def analyse(self, sentences: Sequence[str]) -> list[list[Analysis]]:
        """Each sentence's negated verbs, in order. A repeated sentence is analysed once."""
        found: dict[str, dict[int, Analysis]] = {sentence: {} for sentence in sentences}
        pending = [window for sentence in found for window in windows(sentence, self.speller)]
        for group in by_length([window.size for window in pending], self.backend.batch_pieces):
            for analysis in self._fitting([pending[position] for position in group]):
                # A verb under two cues ("is neither fair nor legal") is one negation, under the first.
                verbs, place = found[analysis.sentence], analysis.words[analysis.verb].start
                verbs[place] = min(verbs.get(place, analysis), analysis, key=lambda a: a.words[a.cue.start].start)
        return [[found[sentence][place] for place in sorted(found[sentence])] for sentence in sentences]

    def _fitting(self, batch: list[Window]) -> list[Analysis]:
        try:
            return self._batch(batch)
        except MemoryError:
            if len(batch) == 1:
                raise
        # Outside the handler, whose traceback would keep the failed batch's tensors alive.
        half = len(batch) // 2
        self.backend.batch_pieces = min(self.backend.batch_pieces, half * batch[-1].size)
        return self._fitting(batch[:half]) + self._fitting(batch[half:])

    def _batch(self, batch: list[Window]) -> list[Analysis]:
        run, fetch = self.backend.run, self.backend.fetch
        words, tag_scores = run("words", *self.speller.batch([window.words for window in batch]))
        negated = self._verbs(batch, words)
        if not negated:
            return []
        rows, cues, verbs, _ = zip(*negated, strict=True)
        words, width = words[list(rows)], words.shape[1]
        frames = batch_frames(verbs, cues, [len(batch[row].words) for row in rows], ["news"] * len(rows), width)
        states, *outputs = run("frames", words, *frames)
        role_scores, scope_scores, mood_scores = map(fetch, outputs)
        for i, (row, cue, verb, _) in enumerate(negated):
            _constrain(role_scores[i], scope_scores[i], batch[row], cue, verb)
        if self.labeller:
            given = self.labeller([([word.form for word in batch[row].words], verb) for row, _, verb, _ in negated])
            for scores, own in zip(role_scores, given, strict=True):
                _impose(scores, own)
        role_tags = self._roles.best(role_scores, frames.length)
        scopes = self.scope.best(scope_scores, frames.length)
        posterior = self._roles.onward(role_scores, frames.length)
        roles = [tags_to_roles(tags) for tags in role_tags]
        candidates = [focus_candidates(verb, own) for verb, own in zip(verbs, roles, strict=True)]
        focus_scores = fetch(run("focus", words, states, pad(scopes, width), *batch_candidates(candidates))[0])
        focus_scores[:, 0] += self.calibration.verb_bias

        tags = fetch(tag_scores).argmax(axis=2).tolist()
        analyses = []
        for i, (row, cue, verb, chance) in enumerate(negated):
            window = batch[row]
            ranked = sorted(zip(focus_scores[i].tolist(), candidates[i], strict=False), key=lambda pair: -pair[0])
            spans = [
                1.0 if label == VERB else posterior.of_span(i, w, role_tags[i][w.start]) for _, (label, w) in ranked
            ]
            evidence = Evidence(tuple(score for score, _ in ranked), tuple(spans), chance)
            foci = [
                FocusChoice(*_trim(role, window), round(confidence, 4))
                for (_, role), confidence in zip(ranked, self.calibration.confidences(evidence), strict=True)
            ]
            analyses.append(
                Analysis(
                    sentence=window.sentence,
                    words=window.words,
                    tags=tuple(PARTS_OF_SPEECH[tag] for tag in tags[row][: len(window.words)]),
                    cue=cue,
                    verb=verb,
                    roles=tuple(_trim(role, window) for role in roles[i]),
                    scope=frozenset(word for word, inside in enumerate(scopes[i]) if inside),
                    mood=MOODS[mood_scores[i].argmax()],
                    foci=tuple(foci),
                    evidence=evidence,
                )
            )
        return analyses

    def _verbs(self, batch: list[Window], words: Any) -> list[_Negated]:
        cues = [(row, cue) for row, window in enumerate(batch) for cue in window.cues]
        places = np.array([cue.start for _, cue in cues], dtype=np.int64)
        lengths = np.array([len(batch[row].words) for row, _ in cues], dtype=np.int64)
        scores = self.backend.fetch(self.backend.run("verbs", words[[row for row, _ in cues]], places, lengths)[0])
        return [
            _Negated(row, cue, verb, 1 / (1 + np.exp(-float(line[verb]))))
            for (row, cue), line, length in zip(cues, scores, lengths, strict=True)
            for verb in np.flatnonzero(line[:length] > 0).tolist()
            if verb not in cue and batch[row].words[verb].form[-1].isalpha()
        ]


def _constrain(roles: Floats, scope: Floats, window: Window, cue: range, verb: int) -> None:
    """No role holds the verb or the cue, or starts with punctuation. The scope has the verb and not the cue."""
    roles[[verb, *cue], 1:] = _NEVER
    roles[[i for i, word in enumerate(window.words) if word.is_punctuation], 1::2] = _NEVER
    scope[verb, 0] = scope[cue.start : cue.stop, 1] = _NEVER


def _impose(scores: Floats, roles: Sequence[WordRole]) -> None:
    """Leave these roles as the only path, so that the focus is chosen among them."""
    scores[:] = _NEVER
    scores[np.arange(len(scores)), roles_to_tags(roles, len(scores))] = 0


def _trim(role: WordRole, window: Window) -> WordRole:
    label, words = role
    while len(words) > 1 and window.words[words[-1]].is_punctuation:
        words = words[:-1]
    return label, words
