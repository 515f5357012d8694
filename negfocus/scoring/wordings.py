"""Alternatives against labelled ones. A right alternative may be worded otherwise, so this only compares models."""

from collections import Counter
from dataclasses import dataclass, field

from negfocus.alternatives.proposing import gist
from negfocus.corpora.examples import Frame
from negfocus.negation import Negation
from negfocus.scoring.rates import percent

_LEAST_SHARED = 0.7  # of the words of both


@dataclass(slots=True)
class WordingScorer:
    """The labels hold no restatements, so an alternative that the judge takes for one is not counted."""

    counts: Counter[str] = field(default_factory=Counter)

    def expect(self, label: Frame) -> None:
        self.counts["labels"] += label.alternative is not None

    def add(self, label: Frame, negation: Negation) -> None:
        given = next((one for one in negation.proposals if one.text == negation.affirmative), None)
        if not given or label.alternative_odds is None or given.kind == "antonym":
            return
        if label.alternative:
            ours, theirs = (Counter(gist(text).split()) for text in (given.text, label.alternative.text))
            if 2 * (ours & theirs).total() >= _LEAST_SHARED * (ours + theirs).total():
                self.counts.update(("found", "right"))
                return
        self.counts["found"] += given.informative is None or given.informative >= 0.5

    def scores(self) -> dict[str, float]:
        right, found, labels = (self.counts[name] for name in ("right", "found", "labels"))
        return {"alternative_f1": round(percent(2 * right, found + labels), 1)} if labels else {}
