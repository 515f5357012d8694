"""The speaker and what holds instead against their labels, by overlap."""

import re
from collections import Counter
from dataclasses import dataclass, field

from negfocus.corpora.examples import Example, Frame
from negfocus.negation import Negation
from negfocus.scoring.rates import percent

NAMES = ("speaker", "instead")
_EMPTY = frozenset("a an and as at by for from in is it of on s that the to was with".split())


def overlap(one: str, other: str) -> bool:
    """Whether two phrases share a word that means something. A row has the words alone, and a name may stand twice."""
    first, second = (set(re.findall(r"\w+", text.lower())) for text in (one, other))
    return bool((first - _EMPTY or first) & second)


@dataclass(slots=True)
class MentionScorer:
    """Recall is over all labels, found or not. Precision is over the negations that match a label."""

    counts: Counter[tuple[str, str]] = field(default_factory=Counter)

    def expect(self, label: Frame) -> None:
        self.counts.update((name, "labels") for name, mention in label.mentions.items() if mention)

    def add(self, example: Example, label: Frame, negation: Negation) -> None:
        for name, mention in label.mentions.items():
            if said := getattr(negation, name):
                self.counts[name, "found"] += 1
                self.counts[name, "right"] += bool(mention and overlap(mention.of(example.passage), said))

    def scores(self) -> dict[str, float]:
        scores = {}
        for name in NAMES:
            right, found, labels = (self.counts[name, count] for count in ("right", "found", "labels"))
            if labels:
                scores[f"{name}_precision"], scores[f"{name}_recall"] = percent(right, found), percent(right, labels)
                scores[f"{name}_f1"] = percent(2 * right, found + labels)
        return {name: round(score, 1) for name, score in scores.items()}
