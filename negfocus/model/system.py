"""What every kind of model does, whether it is ours or the paper's."""

from collections.abc import Callable, Iterable, Sequence
from typing import Protocol

from negfocus.model.analysis import Analysis
from negfocus.model.encoding import Encoded
from negfocus.model.instance import Instance
from negfocus.model.labels import WordRole

# For each sentence's words and the place of its negated verb, that verb's roles: disjoint, and in order.
RoleLabeller = Callable[[Sequence[tuple[Sequence[str], int]]], list[list[WordRole]]]


class Predictions(Protocol):
    """What a system found. It can be sent to another worker, which needs no network to read it."""

    def read(self, encoded: Encoded) -> Iterable[list[Analysis]]:
        """For each passage that was encoded, its negated verbs in order."""


class System(Protocol):
    def infer(self, encoded: Encoded) -> Predictions:
        """The one stage that needs the device."""

    def scopes(self, instances: Sequence[Instance]) -> list[frozenset[int]]:
        """Given the words and the cue, the words in scope. An affixed cue's word is in it if its stem is."""

    def foci(self, instances: Sequence[Instance]) -> list[frozenset[int]]:
        """Given the verb and its roles too, the focus's words: the verb alone for the verb, and perhaps none."""
