"""How likely a proposal is to be right, and to be informative: two logistic regressions over named features."""

import json
import math
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import Self

from negfocus.alternatives.features import Features
from negfocus.model.files import Manifest, read_file
from negfocus.negation import Proposal

JUDGE = "judge.json"  # in a model's folder
TEMPLATE_JUDGE = Path(__file__).parent / "data" / JUDGE
_RESTATING = 0.1  # what a right restatement is worth beside a useful alternative
_UNNAMED, _PRONOUN = 0.85, re.compile(r"(?:It|They|He|She)\b")  # likewise one that cannot be read alone
# So that what the manual shows holds under every model, a plain proposal has a lower bar and is hard to displace.
_PLAIN_THRESHOLD, _PLAIN_WORTH = 0.6, 2.0


@dataclass(frozen=True, slots=True)
class Judge:
    weights: Mapping[str, tuple[float, float]]  # for right and for informative; the feature "" is always 1
    threshold: float  # the least probability of being right at which a proposal is given

    @classmethod
    def read(cls, folder: Path) -> Self | None:
        """None if the model has no judge."""
        manifest = Manifest.read(folder)
        return cls(**json.loads(read_file(folder, manifest, JUDGE))) if JUDGE in manifest.files else None

    def to_json(self) -> bytes:
        return json.dumps(asdict(self), sort_keys=True, separators=(",", ":")).encode()

    def knows(self, proposal: Proposal) -> bool:
        """False if it has seen no verdict on any of the proposal's proposers."""
        return any(f"source:{source}" in self.weights for source in proposal.sources)

    def score(self, proposal: Proposal, features: Features) -> Proposal:
        right, informative = self.weights[""]
        for name, value in features.items():
            if weights := self.weights.get(name):
                right, informative = right + value * weights[0], informative + value * weights[1]
        return replace(proposal, right=_probability(right), informative=_probability(informative))


@cache
def template_judge() -> Judge:
    """For a model without a judge of its own. It was fitted without an edit tagger, so it knows only the templates."""
    return Judge(**json.loads(TEMPLATE_JUDGE.read_bytes()))


def choose(proposals: list[Proposal], threshold: float) -> Proposal | None:
    """Of the scored proposals that are likely enough to be right, the likeliest to be useful."""

    def worth(one: Proposal) -> float:
        factor = (_PLAIN_WORTH if one.is_plain else 1) * (_UNNAMED if _PRONOUN.match(one.text) else 1)
        return (one.right or 0) * ((one.informative or 0) + _RESTATING) * factor

    likely = (one for one in proposals if (one.right or 0) >= (_PLAIN_THRESHOLD if one.is_plain else threshold))
    return max(likely, key=worth, default=None)


def _probability(odds: float) -> float:
    return round((1 + math.tanh(odds / 2)) / 2, 4)
