"""What the network said, kept as arrays until a CPU worker reads it as analyses."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, count

from negfocus.model import context
from negfocus.model.analysis import Analysis, FocusChoice, Pointed, Rewrite
from negfocus.model.confidence import Calibration, Evidence
from negfocus.model.config import Config
from negfocus.model.encoding import Encoded, Ragged
from negfocus.model.inputs import Floats, Ints
from negfocus.model.labels import VERB, WordRole, focus_candidates, tags_to_roles
from negfocus.negation import CUE_KINDS, Cue
from negfocus.spans import Span
from negfocus.text.passages import Mention
from negfocus.text.words import Word


@dataclass(frozen=True, slots=True)
class Contexts:
    """The context head's part of `Frames`. The last five fields are those of `Rewrite`."""

    speaker: tuple[Ints, Floats]  # as `best_spans` gives them
    instead: tuple[Ints, Floats]
    kinds: Floats
    actions: Ragged
    insertions: Ragged
    insertion_probabilities: Ragged
    summary: Floats


@dataclass(frozen=True, slots=True)
class Frames:
    """One batch's negated verbs, a row each."""

    window: Ints
    cue: Ints  # (frames, 4), as `Encoded.cues` gives them
    verb: Ints
    verb_score: Floats
    mood: Ints
    tags: Ints  # this and the next four are (frames, words)
    roles: Ints
    scope: Ints
    role_marginals: Floats  # this and the next as `Crf.marginals` gives them
    goes_on: Floats
    focus_scores: Floats  # (frames, candidates)
    contexts: Contexts | None


class NetworkPredictions:
    def __init__(self, batches: Sequence[Frames], config: Config, calibration: Calibration) -> None:
        self._batches = batches
        self._config = config
        self._calibration = calibration

    def read(self, encoded: Encoded) -> Iterator[list[Analysis]]:
        places: defaultdict[int, list[tuple[int, int, int]]] = defaultdict(list)
        for batch, frames in enumerate(self._batches):
            for row, window in enumerate(frames.window.tolist()):
                places[encoded.owners[window]].append((window, batch, row))
        for number in encoded.distinct.tolist():
            # A verb under two cues of one kind ("is neither fair nor legal") is one negation, under the first.
            found: dict[tuple[int, str], Analysis] = {}
            for _, batch, row in sorted(places.get(number, ())):
                one = self._analysis(encoded, self._batches[batch], row)
                if one.cue.kind in encoded.kinds:
                    found.setdefault((one.words[one.verb].start, one.cue.kind), one)
            # "Did not deny taking it" denies only the denying.
            negated = {start for start, kind in found if kind != "lexical"}
            own = (found[key] for key in sorted(found))
            yield [
                one for one in own if one.cue.kind != "lexical" or one.words[one.cue.words.start].start not in negated
            ]

    def _analysis(self, encoded: Encoded, frames: Frames, row: int) -> Analysis:
        config, calibration = self._config, self._calibration
        passage, words = encoded.text(frames.window[row])
        verb, roles = int(frames.verb[row]), tags_to_roles(frames.roles[row].tolist(), config.roles)
        scored = zip(frames.focus_scores[row].tolist(), focus_candidates(verb, roles), strict=False)
        scores, ranked = zip(*sorted(scored, key=lambda pair: -pair[0]), strict=True)
        marginals, goes_on = frames.role_marginals[row].tolist(), frames.goes_on[row].tolist()
        spans = tuple(1.0 if label == VERB else span_probability(span, marginals, goes_on) for label, span in ranked)
        evidence = Evidence(scores, spans, 1 / (1 + math.exp(-frames.verb_score[row])))
        start, stop, kind, _ = frames.cue[row].tolist()
        speaker = instead = rewrite = None
        if (found := frames.contexts) and config.context:
            rows = encoded.contexts[frames.window[row]]
            speaker = _pointed(rows, found.speaker[0][row], found.speaker[1][row], calibration.speaker_threshold)
            instead = _pointed(rows, found.instead[0][row], found.instead[1][row], calibration.instead_threshold)
            actions, insertions, odds = found.actions[row], found.insertions[row], found.insertion_probabilities[row]
            rewrite = Rewrite(config.context, found.kinds[row], actions, insertions, odds, found.summary[row])
        return Analysis(
            passage=passage,
            words=words,
            tags=tuple([config.parts_of_speech[tag] for tag in frames.tags[row, : len(words)].tolist()]),
            cue=Cue("argument" if frames.roles[row, start] else CUE_KINDS[kind], range(start, stop)),
            verb=verb,
            roles=tuple([_trim(role, words) for role in roles]),
            scope=frozenset(compress(count(), frames.scope[row].tolist())),
            mood=config.moods[frames.mood[row]],
            foci=tuple(
                FocusChoice(*_trim(role, words), round(confidence, 4))
                for role, confidence in zip(ranked, calibration.confidences(evidence), strict=True)
            ),
            evidence=evidence,
            speaker=speaker,
            instead=instead,
            rewrite=rewrite,
        )


def span_probability(span: range, marginals: Sequence[float], goes_on: Sequence[float]) -> float:
    """The probability that a role of the path covers exactly these words."""
    stops = 1 - goes_on[span.stop] if span.stop < len(goes_on) else 1
    return max(marginals[span.start] * math.prod(goes_on[span.start + 1 : span.stop]) * stops, 0.0)


def _pointed(rows: Ints, words: Ints, probability: float, threshold: float) -> Pointed:
    first, last = rows[words].tolist()
    mention = Mention(first[context.TRAITS] // context.TRAIT_SETS, Span(first[context.START], last[context.END]))
    return Pointed(mention, float(probability), bool(probability >= threshold))


def _trim(role: WordRole, words: Sequence[Word]) -> WordRole:
    label, span = role
    while len(span) > 1 and words[span[-1]].is_punctuation:
        span = span[:-1]
    return label, span
