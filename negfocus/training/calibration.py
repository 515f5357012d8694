"""Fits the confidence to how often the focus is right, on sentences that training has not seen."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from negfocus.annotator import Parser, load_annotator
from negfocus.corpora.examples import Example
from negfocus.model.analysis import Analysis
from negfocus.model.confidence import Calibration, Evidence
from negfocus.model.files import Manifest
from negfocus.model.labels import VERB
from negfocus.scoring.mentions import NAMES, overlap
from negfocus.scoring.negations import Scorer, analyse_examples

Analysed = Sequence[tuple[Example, list[Analysis]]]

_VERB_BIASES = (0.0, 0.5, -0.5, -1.0)
_DECODING = Calibration(cue_threshold=0.5, copula_reach=4)
_THRESHOLDS = [round(0.05 * i, 2) for i in range(10, 17)]  # a narrow choice, since a few hundred labels would overshoot
_BETAS = {"speaker": 0.5, "instead": 1.0}  # of an F score: a wrong speaker does more harm than none
_GRID: dict[str, list[Any]] = {
    "temperature": [round(0.5 + 0.1 * i, 1) for i in range(56)],
    "span_power": [round(0.05 * i, 2) for i in range(41)],
    "verb_power": [0.5 * i for i in range(21)],
    "ceiling": [round(0.02 * i, 2) for i in range(1, 51)],
}


def calibrate(folder: Path, examples: Sequence[Example]) -> None:
    """Fit on the path that users run, and write the result into the model's manifest."""
    manifest = Manifest.read(folder)
    replace(manifest, calibration=_DECODING).write(folder)
    model = load_annotator(folder)
    analysed = list(analyse_examples(model, examples))
    tried = {bias: find_outcomes(model.parser, analysed, bias) for bias in _VERB_BIASES}
    bias = max(tried, key=lambda bias: sum(right for _, right in tried[bias]))
    start = replace(_DECODING, verb_bias=bias, **_thresholds(analysed))
    replace(manifest, calibration=fit_calibration(tried[bias], start)).write(folder)


def find_outcomes(parser: Parser, analysed: Analysed, bias: float = 0.0) -> list[tuple[Evidence, bool]]:
    """Each focus's evidence, and whether it is right, if `bias` is added to the verb's score."""
    scorer, outcomes = Scorer(), []
    for example, unbiased in analysed:
        analyses = [_biased(one, bias) for one in unbiased]
        verdicts = zip(analyses, scorer.add(example, parser.describe(analyses)), strict=True)
        outcomes += [(one.evidence, right) for one, right in verdicts if one.evidence and right is not None]
    return outcomes


def _biased(analysis: Analysis, bias: float) -> Analysis:
    if not (evidence := analysis.evidence):
        return analysis
    scores = (score + bias * (one.label == VERB) for score, one in zip(evidence.scores, analysis.foci, strict=True))
    ranked = sorted(zip(scores, evidence.spans, analysis.foci, strict=True), key=lambda choice: -choice[0])
    ordered, spans, foci = zip(*ranked, strict=True)
    return replace(analysis, foci=foci, evidence=Evidence(ordered, spans, evidence.verb))


def _thresholds(analysed: Analysed) -> dict[str, Any]:
    """How likely a speaker, or what holds instead, must be to be reported."""
    outcomes: dict[str, list[tuple[float, bool, bool]]] = {name: [] for name in NAMES}
    for example, analyses in analysed:
        for analysis, label in product(analyses, example.frames):
            for name, true in label.mentions.items() if analysis.words[analysis.verb].span == label.verb else ():
                if found := getattr(analysis, name):
                    right = true is not None and overlap(true.of(example.passage), found.mention.of(example.passage))
                    outcomes[name].append((found.probability, right, true is not None))
    scores = {name: partial(_f_score, own, _BETAS[name]) for name, own in outcomes.items() if own}
    return {f"{name}_threshold": max(_THRESHOLDS, key=score) for name, score in scores.items()}


def _f_score(outcomes: Sequence[tuple[float, bool, bool]], beta: float, threshold: float) -> float:
    kept = [right for probability, right, _ in outcomes if probability >= threshold]
    return sum(kept) / (len(kept) + beta**2 * sum(exists for _, _, exists in outcomes) or 1)


def fit_calibration(outcomes: Sequence[tuple[Evidence, bool]], best: Calibration) -> Calibration:
    """Coordinate descent on the log loss, starting from `best`."""

    def loss(calibration: Calibration) -> float:
        found = ((calibration.confidences(evidence)[0], right) for evidence, right in outcomes)
        return -sum(math.log(max(p if right else 1 - p, 1e-6)) for p, right in found)

    for _ in range(4 if outcomes else 0):
        for name, values in _GRID.items():
            best = min((replace(best, **{name: value}) for value in values), key=loss)
    return best
