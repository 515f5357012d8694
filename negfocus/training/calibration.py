"""Fits the confidence to how often the focus is right, on sentences that training has not seen."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from negfocus.annotator import Model, describe, load
from negfocus.model.confidence import Calibration, Evidence
from negfocus.model.files import Manifest
from negfocus.scoring.negations import Scorer, analyse_examples
from negfocus.training.examples import Example

_VERB_BIASES = (0.0, -1.0, -2.0, -3.0)
_GRID = {
    "temperature": [round(0.5 + 0.1 * i, 1) for i in range(56)],
    "span_power": [round(0.05 * i, 2) for i in range(41)],
    "verb_power": [0.5 * i for i in range(21)],
    "ceiling": [round(0.02 * i, 2) for i in range(1, 51)],
}


def calibrate(folder: Path, examples: Sequence[Example]) -> None:
    """Fit on the path that users run, and write the result into the model's manifest."""
    manifest, tried = Manifest.read(folder), {}
    for bias in _VERB_BIASES if examples else ():
        replace(manifest, calibration=Calibration(verb_bias=bias)).write(folder)
        tried[bias] = find_outcomes(load(folder), examples)
    if tried:
        bias = max(tried, key=lambda bias: sum(right for _, right in tried[bias]))
        fitted = fit_calibration(tried[bias]) if tried[bias] else Calibration()
        replace(manifest, calibration=replace(fitted, verb_bias=bias)).write(folder)


def find_outcomes(model: Model, examples: Sequence[Example]) -> list[tuple[Evidence, bool]]:
    scorer = Scorer()
    return [
        (analysis.evidence, right)
        for example, analyses in analyse_examples(model, examples)
        for analysis, right in zip(analyses, scorer.add(example, describe(analyses, 0, model.version)), strict=True)
        if analysis.evidence and right is not None
    ]


def fit_calibration(outcomes: Sequence[tuple[Evidence, bool]]) -> Calibration:
    """Coordinate descent on the log loss."""

    def loss(calibration: Calibration) -> float:
        chances = ((calibration.confidences(evidence)[0], right) for evidence, right in outcomes)
        return -sum(math.log(max(chance if right else 1 - chance, 1e-6)) for chance, right in chances)

    best = Calibration()
    for _ in range(4):
        for name, values in _GRID.items():
            best = min((replace(best, **{name: value}) for value in values), key=loss)
    return best
