"""Where two models' negations of one text differ."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from negfocus.negation import Negation

# What a model decides. The other columns follow from these, or are confidences, which always differ a little.
COMPARED = ("cue_kind", "focus", "roles", "scope", "mood", "speaker", "instead", "affirmative")


@dataclass(frozen=True, slots=True)
class Difference:
    """One negated verb. `a` or `b` is None where only the other model found it, and `columns` is then empty."""

    a: Negation | None
    b: Negation | None
    columns: tuple[str, ...]

    @property
    def found(self) -> Negation:
        [either, *_] = filter(None, (self.a, self.b))
        return either


def differences(
    a: Sequence[Negation], b: Sequence[Negation], compared: Sequence[str] = COMPARED
) -> Iterator[Difference]:
    """In reading order. Two rows are the same negation if they have the same verb and the same start of the cue."""
    first, second = ({_place(negation): negation for negation in negations} for negations in (a, b))
    for place in sorted(first | second):
        one, other = first.get(place), second.get(place)
        if not one or not other:
            yield Difference(one, other, ())
        elif columns := tuple(name for name in compared if getattr(one, name) != getattr(other, name)):
            yield Difference(one, other, columns)


def _place(negation: Negation) -> tuple[int, int]:
    return negation.sentence_start + negation.verb_start, negation.sentence_start + negation.cue_start
