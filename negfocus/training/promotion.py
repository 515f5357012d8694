"""Whether a candidate may take the current model's place."""

from collections.abc import Mapping

from negfocus.scoring.negations import MEASURES

_MOST_LOST = 3.0  # points of alternative_f1, about its standard error


def objection(candidate: Mapping[str, float], current: Mapping[str, float]) -> str | None:
    """Why the candidate is worse on the same held-out data, or None if it is not.

    The focus is what the product is for, so it may not fall, and the alternatives not by more than chance.
    The other measures may trade against each other.
    """
    if (new := candidate.get("focus_end_to_end", 0)) < (old := current.get("focus_end_to_end", 0)):
        return f"its focus is right less often ({new} against {old})"
    if (new := candidate.get("alternative_f1", 0)) < (old := current.get("alternative_f1", 0)) - _MOST_LOST:
        return f"its alternatives match the labels less often ({new} against {old})"
    names = [name for name in MEASURES if name in candidate or name in current]
    new, old = (sum(scores.get(name, 0) for name in names) / max(len(names), 1) for scores in (candidate, current))
    if round(new, 2) < round(old, 2):
        return f"the mean of its scores is lower ({new:.2f} against {old:.2f})"
    return None
