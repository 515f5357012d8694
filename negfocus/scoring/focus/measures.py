"""The official measures, and the same by role and by kind of instance: the paper's Tables 1 to 4."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from negfocus.scoring.focus.gold import Case
from negfocus.scoring.focus.systems import System
from negfocus.scoring.focus.verb_classes import verb_class
from negfocus.scoring.rates import f1, percent

Row = dict[str, float]
_RATES = ("precision", "recall", "f1")


class _Outcome(NamedTuple):
    role: str
    predicted_role: str | None
    right: bool


def verdicts(cases: Sequence[Case], system: System) -> list[bool]:
    return [case.focus == focus for case, focus in zip(cases, system.foci, strict=True)]


def official(cases: Sequence[Case], system: System) -> Row:
    """A focus is right if exactly its words are marked. Precision is over the predictions, and recall over all."""
    correct, predicted = sum(verdicts(cases, system)), sum(map(bool, system.foci)) + system.strays
    rates = _rates(correct, predicted, len(cases))
    return {"predicted": predicted, "correct": correct, **_rounded(rates | {"accuracy": rates["recall"]}, 2)}


def role_statistics(cases: Sequence[Case]) -> dict[str, Row]:
    """Each role's share of the foci, the share of verbs that have it, and how often it is then the focus."""
    foci = Counter(case.role_of(case.focus) for case in cases)
    present = Counter(role for case in cases for role in case.roles)
    return {
        role: {
            "share_of_foci": round(percent(foci[role], len(cases)), 2),
            "verbs_with_role": round(percent(present[role], len(cases)), 2),
            "role_is_focus": round(percent(foci[role], present[role]), 2),
        }
        for role in sorted(present | foci)
    }


def breakdowns(cases: Sequence[Case], system: System) -> dict[str, dict[str, Row]]:
    outcomes = [
        _Outcome(case.role_of(case.focus), case.role_of(focus) if focus else None, case.focus == focus)
        for case, focus in zip(cases, system.foci, strict=True)
    ]

    def row(size: int, rates: Row) -> Row:
        return {"instances": size, **_rounded({"share": percent(size, len(cases))} | rates, 1)}

    def by(key: Callable[[Case], Any], name: Callable[[Any], str] = str) -> dict[str, Row]:
        groups = defaultdict(list)
        for case, outcome in sorted(zip(cases, outcomes, strict=True), key=lambda pair: key(pair[0])):
            groups[name(key(case))].append(outcome)
        return {group: row(len(own), _weighted(own)) for group, own in groups.items()}

    classes = by(lambda case: verb_class(case.instance.words, case.verb))
    return {
        "by_role": {role: row(size, rates) for role, (size, rates) in _by_role(outcomes).items()},
        "by_focus_length": by(lambda case: len(case.focus), _bands(1, 5, 15)),
        "by_sentence_length": by(lambda case: len(case.instance.words), _bands(10, 15, 30)),
        # The cue is a role beside the verb, which is why the paper's fewest is two.
        "by_number_of_roles": by(lambda case: len(case.roles) + 1, _bands(3, 4, 5, least=2)),
        "by_verb_class": dict(sorted(classes.items(), key=lambda item: -item[1]["instances"])),
    }


def _bands(*tops: int, least: int = 1) -> Callable[[int], str]:
    bands = list(zip([least, *(top + 1 for top in tops)], tops, strict=False))
    names = [(top, f"{low}-{top}" if low < top else str(top)) for low, top in bands]
    return lambda size: next((name for top, name in names if size <= top), f">{tops[-1]}")


def _by_role(outcomes: Sequence[_Outcome]) -> dict[str, tuple[int, Row]]:
    true = Counter(outcome.role for outcome in outcomes)
    said = Counter(outcome.predicted_role for outcome in outcomes if outcome.predicted_role)
    right = Counter(outcome.role for outcome in outcomes if outcome.right)
    return {role: (true[role], _rates(right[role], said[role], true[role])) for role in sorted(true | said)}


def _weighted(outcomes: Sequence[_Outcome]) -> Row:
    """Each role's rates, weighted by how often it is the focus. So F1 need not lie between the other two."""
    roles = _by_role(outcomes).values()
    return {name: sum(size * rates[name] for size, rates in roles) / len(outcomes) for name in _RATES}


def _rates(correct: int, predicted: int, labelled: int) -> Row:
    precision, recall = percent(correct, predicted), percent(correct, labelled)
    return dict(zip(_RATES, (precision, recall, f1(precision, recall)), strict=True))


def _rounded(row: Row, digits: int) -> Row:
    return {name: round(value, digits) for name, value in row.items()}
