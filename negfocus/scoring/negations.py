"""Detection, roles, scope, mood, focus, speaker, what holds instead and the alternative, against labelled sentences.

Spans are compared by the letters and digits that they cover, so tokenisation and edge punctuation do not matter.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from negfocus.annotator import Annotator
from negfocus.corpora.examples import Example, Frame
from negfocus.model.analysis import Analysis
from negfocus.negation import CUE_KINDS, Negation, Role
from negfocus.scoring.mentions import MentionScorer
from negfocus.scoring.wordings import WordingScorer
from negfocus.spans import Span

_OF_A_KIND = ("detection_f1", "roles_f1", "scope_token_f1", "mood_accuracy", "focus_end_to_end")
# The plain names are for verbal cues, and "other" is the rest together.
MEASURES = (*_OF_A_KIND, "other_detection_f1", "other_focus_end_to_end", "speaker_f1", "instead_f1", "alternative_f1")
_THRESHOLDS = (0.0, 0.5, 0.6, 0.7, 0.8, 0.9)
_BINS = 10


@dataclass(slots=True)
class Scorer:
    counts: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))  # by kind of cue
    mentions: MentionScorer = field(default_factory=MentionScorer)
    wordings: WordingScorer = field(default_factory=WordingScorer)
    outcomes: list[tuple[float, bool]] = field(default_factory=list)  # each prediction's confidence, and if it is right

    def add(self, example: Example, found: Sequence[Negation]) -> list[bool | None]:
        """Count one sentence. Returns whether each focus is right, or None where the labels do not say."""
        labels = [frame for frame in example.frames if frame.cue]
        for one in labels:
            self.counts[one.cue_kind].update(labels=1, foci=one.focus is not None, subjects=_has_subject_focus(one))
            self.mentions.expect(one)
            self.wordings.expect(one)
        verdicts: list[bool | None] = []
        for negation in found:
            cue, verb = Span(negation.cue_start, negation.cue_end), Span(negation.verb_start, negation.verb_end)
            label = next((one for one in labels if _is_same(one, verb, cue, negation.cue_kind)), None)
            if label:
                labels.remove(label)
                self.mentions.add(example, label, negation)
                self.wordings.add(label, negation)
                verdicts.append(self._compare(example.text, label, negation))
            else:
                verdicts.append(False if any(cue.overlaps(settled) for settled in example.settled_cues) else None)
            self.counts[label.cue_kind if label else negation.cue_kind]["found"] += (
                bool(label) or verdicts[-1] is not None
            )
        self.outcomes += [
            (n.focus_confidence, right) for n, right in zip(found, verdicts, strict=True) if right is not None
        ]
        return verdicts

    def _compare(self, text: str, label: Frame, negation: Negation) -> bool | None:
        def letters(spans: Iterable[Span]) -> frozenset[int]:
            return frozenset(i for span in spans for i in range(span.start, span.end) if text[i].isalnum())

        counts = self.counts[label.cue_kind]
        counts["matched"] += 1
        if label.roles is not None:
            true = {(role.label, letters([role.span])) for role in label.roles}
            given = {(role.label, letters([Span(role.start, role.end)])) for role in negation.roles}
            counts.update(roles_right=len(true & given), roles=len(true) + len(given))
        if label.scope is not None:
            ends = {word.end() - 1 for word in re.finditer(r"[^\W_]+", text)}
            inside, said = letters(label.scope) & ends, letters(negation.scope) & ends
            counts.update(scope_right=len(inside & said), scope=len(inside) + len(said))
        if label.mood:
            counts.update(moods=1, mood_right=label.mood == negation.mood)
        if label.focus is None:
            return None
        right = letters(negation.focus) in map(letters, _right_foci(label.focus, label.roles or ()))
        counts.update(focus_right=right, subjects_right=right and _has_subject_focus(label))
        return right

    def scores(self) -> dict[str, float]:
        """Percentages, of those measures that the labels allow, and the expected calibration error."""
        other = sum((counts for kind, counts in self.counts.items() if kind != "verbal"), Counter[str]())
        scores = _rates(self.counts["verbal"])
        if other["labels"]:
            scores |= {"other_negations": other["labels"], **{f"other_{k}": v for k, v in _rates(other).items()}}
        gaps = [0.0] * _BINS
        for confidence, right in self.outcomes:
            gaps[min(int(confidence * _BINS), _BINS - 1)] += confidence - right
        error = {"calibration_error": round(sum(map(abs, gaps)) / len(self.outcomes), 3)} if self.outcomes else {}
        scores |= self.mentions.scores() | self.wordings.scores()
        return {"negations": self.counts["verbal"]["labels"], **scores, **error}

    def by_kind(self) -> dict[str, dict[str, float]]:
        return {
            kind: {"negations": n["labels"], **_rates(n)} for kind in CUE_KINDS if (n := self.counts[kind])["labels"]
        }

    def coverage(self) -> list[dict[str, float]]:
        """For each threshold on the confidence, the share of rows kept and the share of those whose focus is right."""
        return [
            {
                "threshold": threshold,
                "coverage": round(100 * len(kept) / len(self.outcomes), 1),
                "accuracy": round(100 * sum(kept) / len(kept), 1),
            }
            for threshold in _THRESHOLDS
            if (kept := [right for confidence, right in self.outcomes if confidence >= threshold])
        ]


def _rates(n: Counter[str]) -> dict[str, float]:
    parts = [
        (2 * n["matched"], n["found"] + n["labels"]),
        (2 * n["roles_right"], n["roles"]),
        (2 * n["scope_right"], n["scope"]),
        (n["mood_right"], n["moods"]),
        (n["focus_right"], n["foci"]),
        (n["subjects_right"], n["subjects"]),
    ]
    named = zip((*_OF_A_KIND, "subject_focus_recall"), parts, strict=True)
    return {name: round(100 * part / whole, 1) for name, (part, whole) in named if whole}


def _is_same(label: Frame, verb: Span, cue: Span, kind: str) -> bool:
    alike = (label.cue_kind == "verbal") == (kind == "verbal")
    return alike and label.verb.overlaps(verb) and label.cue is not None and label.cue.overlaps(cue)


def _has_subject_focus(label: Frame) -> bool:
    before = [role.span for role in label.roles or () if role.span < label.verb and role.label[3:].isdigit()]
    return bool(before) and label.focus == max(before)


def analyse_examples(model: Annotator, examples: Sequence[Example]) -> Iterable[tuple[Example, list[Analysis]]]:
    return zip(examples, model.analyse([one.passage for one in examples]), strict=True)


def score_model(model: Annotator, examples: Sequence[Example]) -> Scorer:
    scorer = Scorer()
    for example, analyses in analyse_examples(model, examples):
        scorer.add(example, model.parser.describe(analyses))
    return scorer


def _right_foci(focus: Span, roles: Sequence[Role]) -> list[list[Span]]:
    """A piece of a split argument may also be given whole."""
    name = next((role.label.removeprefix("C-") for role in roles if role.span == focus), None)
    is_split = any(role.label == f"C-{name}" for role in roles)
    return [[focus], *([[role.span for role in roles if role.label.removeprefix("C-") == name]] * is_split)]
