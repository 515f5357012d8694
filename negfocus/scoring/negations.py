"""Detection, roles, scope, mood and focus against labelled sentences.

Spans are compared by the letters and digits that they cover, so tokenisation and edge punctuation do not matter.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from negfocus.analysis import Analysis
from negfocus.annotator import Model, describe
from negfocus.negation import Negation
from negfocus.spans import Role, Span
from negfocus.training.examples import Example, Frame

MEASURES = ("detection_f1", "roles_f1", "scope_token_f1", "mood_accuracy", "focus_end_to_end")
_THRESHOLDS = (0.0, 0.5, 0.6, 0.7, 0.8, 0.9)
_BINS = 10


@dataclass(slots=True)
class Scorer:
    counts: Counter[str] = field(default_factory=Counter)
    outcomes: list[tuple[float, bool]] = field(default_factory=list)  # each prediction's confidence, and if it is right

    def add(self, example: Example, found: Sequence[Negation]) -> list[bool | None]:
        """Count one sentence. Returns whether each focus is right, or None where the labels do not say."""
        labels = [frame for frame in example.frames if frame.cue]
        self.counts.update(labels=len(labels), foci=sum(label.focus is not None for label in labels))
        verdicts: list[bool | None] = []
        for negation in found:
            cue, verb = Span(negation.cue_start, negation.cue_end), Span(negation.verb_start, negation.verb_end)
            label = next((one for one in labels if one.verb.overlaps(verb) and one.cue and one.cue.overlaps(cue)), None)
            if label:
                labels.remove(label)
                verdicts.append(self._compare(example.text, label, negation))
            else:
                verdicts.append(False if any(cue.overlaps(settled) for settled in example.settled_cues) else None)
            self.counts["found"] += bool(label) or verdicts[-1] is not None
        self.outcomes += [
            (n.focus_confidence, right) for n, right in zip(found, verdicts, strict=True) if right is not None
        ]
        return verdicts

    def _compare(self, text: str, label: Frame, negation: Negation) -> bool | None:
        def letters(spans: Iterable[Span]) -> frozenset[int]:
            return frozenset(i for span in spans for i in range(span.start, span.end) if text[i].isalnum())

        self.counts["matched"] += 1
        if label.roles is not None:
            true = {(role.label, letters([role.span])) for role in label.roles}
            given = {(role.label, letters([Span(role.start, role.end)])) for role in negation.roles}
            self.counts.update(roles_right=len(true & given), roles=len(true) + len(given))
        if label.scope is not None:
            ends = {word.end() - 1 for word in re.finditer(r"[^\W_]+", text)}
            inside, said = letters(label.scope) & ends, letters(negation.scope) & ends
            self.counts.update(scope_right=len(inside & said), scope=len(inside) + len(said))
        if label.mood:
            self.counts.update(moods=1, mood_right=label.mood == negation.mood)
        if label.focus is None:
            return None
        right = letters(negation.focus) in map(letters, _right_foci(label.focus, label.roles or ()))
        self.counts["focus_right"] += right
        return right

    def scores(self) -> dict[str, float]:
        """Percentages, of those measures that the labels allow, and the expected calibration error."""
        n = self.counts
        parts = [
            (2 * n["matched"], n["found"] + n["labels"]),
            (2 * n["roles_right"], n["roles"]),
            (2 * n["scope_right"], n["scope"]),
            (n["mood_right"], n["moods"]),
            (n["focus_right"], n["foci"]),
        ]
        scores = {
            name: round(100 * part / whole, 1) for name, (part, whole) in zip(MEASURES, parts, strict=True) if whole
        }
        gaps = [0.0] * _BINS
        for confidence, right in self.outcomes:
            gaps[min(int(confidence * _BINS), _BINS - 1)] += confidence - right
        error = {"calibration_error": round(sum(map(abs, gaps)) / len(self.outcomes), 3)} if self.outcomes else {}
        return {"negations": n["labels"], **scores, **error}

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


def analyse_examples(model: Model, examples: Sequence[Example]) -> Iterable[tuple[Example, list[Analysis]]]:
    found = model.analyse([one.text for one in examples], [one.neighbours for one in examples])
    return zip(examples, found, strict=True)


def score_model(model: Model, examples: Sequence[Example]) -> Scorer:
    scorer = Scorer()
    for example, analyses in analyse_examples(model, examples):
        scorer.add(example, describe(analyses, 0, model.version))
    return scorer


def _right_foci(focus: Span, roles: Sequence[Role]) -> list[list[Span]]:
    """A piece of a split argument may also be given whole."""
    name = next((role.label.removeprefix("C-") for role in roles if role.span == focus), None)
    is_split = any(role.label == f"C-{name}" for role in roles)
    return [[focus], *([[role.span for role in roles if role.label.removeprefix("C-") == name]] * is_split)]
