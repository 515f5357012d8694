"""What the network said, kept as arrays until a CPU worker reads it as analyses."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, count

from negfocus.analysis import Analysis, FocusChoice
from negfocus.model.confidence import Calibration, Evidence
from negfocus.model.encoding import Encoded
from negfocus.model.inputs import Floats, Ints, focus_candidates
from negfocus.model.labels import MOODS, PARTS_OF_SPEECH, VERB, WordRole, tags_to_roles
from negfocus.text.words import Word


@dataclass(frozen=True, slots=True)
class Frames:
    """One batch's negated verbs, a row each."""

    window: Ints
    cue: Ints  # (frames, 2): its first word and the one after it
    verb: Ints
    verb_score: Floats
    mood: Ints
    tags: Ints  # this and the next four are (frames, words)
    roles: Ints
    scope: Ints
    role_chances: Floats  # as `Chain.chances` gives them
    goes_on: Floats
    focus_scores: Floats  # (frames, candidates)


class Predictions:
    """Iterates over the sentences, giving each one's negated verbs in order."""

    def __init__(self, encoded: Encoded, batches: Sequence[Frames], calibration: Calibration) -> None:
        self._encoded = encoded
        self._batches = batches
        self._calibration = calibration

    def __iter__(self) -> Iterator[list[Analysis]]:
        places: defaultdict[int, list[tuple[Frames, int]]] = defaultdict(list)
        for frames in self._batches:
            for row, window in enumerate(frames.window.tolist()):
                places[window].append((frames, row))
        for sentence in self._encoded.sentences:
            # A verb under two cues ("is neither fair nor legal") is one negation, under the first.
            found: dict[int, Analysis] = {}
            for window in filter(places.__contains__, self._encoded.windows_of[sentence]):
                words = self._encoded.words(window)
                for frames, row in places[window]:
                    if (start := words[frames.verb[row]].start) not in found:
                        found[start] = self._analysis(sentence, words, frames, row)
            yield [found[start] for start in sorted(found)]

    def _analysis(self, sentence: str, words: tuple[Word, ...], frames: Frames, row: int) -> Analysis:
        verb, roles = int(frames.verb[row]), tags_to_roles(frames.roles[row].tolist())
        scored = zip(frames.focus_scores[row].tolist(), focus_candidates(verb, roles), strict=False)
        scores, ranked = zip(*sorted(scored, key=lambda pair: -pair[0]), strict=True)
        chances, goes_on = frames.role_chances[row].tolist(), frames.goes_on[row].tolist()
        spans = tuple(1.0 if label == VERB else span_chance(span, chances, goes_on) for label, span in ranked)
        evidence = Evidence(scores, spans, 1 / (1 + math.exp(-frames.verb_score[row])))
        return Analysis(
            sentence=sentence,
            words=words,
            tags=tuple([PARTS_OF_SPEECH[tag] for tag in frames.tags[row, : len(words)].tolist()]),
            cue=range(*frames.cue[row].tolist()),
            verb=verb,
            roles=tuple([_trim(role, words) for role in roles]),
            scope=frozenset(compress(count(), frames.scope[row].tolist())),
            mood=MOODS[frames.mood[row]],
            foci=tuple(
                FocusChoice(*_trim(role, words), round(confidence, 4))
                for role, confidence in zip(ranked, self._calibration.confidences(evidence), strict=True)
            ),
            evidence=evidence,
        )


def span_chance(span: range, chances: Sequence[float], goes_on: Sequence[float]) -> float:
    """The probability that a role of the path covers exactly these words."""
    stops = 1 - goes_on[span.stop] if span.stop < len(goes_on) else 1
    return max(chances[span.start] * math.prod(goes_on[span.start + 1 : span.stop]) * stops, 0.0)


def _trim(role: WordRole, words: Sequence[Word]) -> WordRole:
    label, span = role
    while len(span) > 1 and words[span[-1]].is_punctuation:
        span = span[:-1]
    return label, span
