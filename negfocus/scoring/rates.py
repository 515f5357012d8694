"""Percentages, of which an empty one is 0, as in the official scorers."""


def percent(part: float, whole: float) -> float:
    return 100 * part / whole if whole else 0.0


def f1(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0
