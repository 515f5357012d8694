"""Everything that is said of one or more systems on one gold file, as plain values."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from negfocus.scoring.bootstrap import difference_interval
from negfocus.scoring.focus.error_types import CATEGORIES, error_types
from negfocus.scoring.focus.gold import Case
from negfocus.scoring.focus.measures import breakdowns, official, role_statistics, verdicts
from negfocus.scoring.focus.systems import System
from negfocus.scoring.rates import percent


def compare(cases: Sequence[Case], systems: Sequence[System]) -> dict[str, Any]:
    """The official measures, and each later system's accuracy against the first one's."""
    rows: list[dict[str, Any]] = [{"name": system.name, **official(cases, system)} for system in systems]
    for row, system in zip(rows[1:], systems[1:], strict=True):
        interval = difference_interval(verdicts(cases, system), verdicts(cases, systems[0]))
        row["against_first"] = dict(zip(("difference", "low", "high"), (round(x, 1) for x in interval), strict=True))
    return {"instances": len(cases), "systems": rows}


def analyse(cases: Sequence[Case], systems: Sequence[System], scopes: Sequence[frozenset[int]]) -> dict[str, Any]:
    """`compare`, with the paper's analyses. An error counts once for each of its types, as there."""
    report = compare(cases, systems)
    totals: Counter[str] = Counter()
    counts = []
    for row, system in zip(report["systems"], systems, strict=True):
        errors = [
            _error(case, focus, scope)
            for case, focus, scope in zip(cases, system.foci, scopes, strict=True)
            if focus != case.focus
        ]
        found = Counter(name for error in errors for name in error["types"])
        counts.append({category: sum(found[name] for name in names) for category, names in CATEGORIES.items()})
        totals.update(counts[-1])
        row |= breakdowns(cases, system)
        row |= {"error_types": {name: found[name] for names in CATEGORIES.values() for name in names}}
        row |= {"errors_of_no_type": sum(not error["types"] for error in errors), "errors": errors}
    for row, own in zip(report["systems"], counts, strict=True):
        row["error_categories"] = {
            category: {
                "errors": count,
                "share_of_category": round(percent(count, totals[category]), 1),
                "share_of_system": round(percent(count, sum(own.values())), 1),
            }
            for category, count in own.items()
        }
    return report | {"role_statistics": role_statistics(cases)}


def _error(case: Case, predicted: frozenset[int], scope: frozenset[int]) -> dict[str, Any]:
    return {
        "sentence": case.example.text,
        "verb": case.instance.words[case.verb],
        "gold": _text(case, case.focus),
        "gold_role": case.role_of(case.focus),
        "predicted": _text(case, predicted) if predicted else None,
        "predicted_role": case.role_of(predicted) if predicted else None,
        "types": error_types(case, predicted, scope),
    }


def _text(case: Case, words: frozenset[int]) -> str:
    runs = (list(run) for inside, run in groupby(range(len(case.spans)), words.__contains__) if inside)
    return " … ".join(case.example.text[case.spans[run[0]].start : case.spans[run[-1]].end] for run in runs)
