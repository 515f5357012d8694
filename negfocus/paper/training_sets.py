"""What each network is to learn from the gathered data, and how it is judged."""

import math
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from negfocus.corpora.examples import Example, Frame
from negfocus.corpora.instances import focus_of, instances_of, positions
from negfocus.errors import NegfocusError
from negfocus.model.instance import Instance
from negfocus.paper.networks import as_tagged
from negfocus.paper.recipe import PaperRecipe
from negfocus.paper.settings import PaperSettings
from negfocus.spans import Span
from negfocus.training.gather import Data

Inside = Sequence[frozenset[int]]


@dataclass(frozen=True, slots=True)
class TrainingSet:
    """`train` and `dev` are places in `instances` and in `inside`, which has the words to tag."""

    instances: Sequence[Instance]
    inside: Inside
    train: Sequence[int]
    dev: Sequence[int]
    measure: Callable[[Inside, Inside], float]
    epochs: int  # at most

    def steps(self, batch: int) -> int:
        return self.epochs * math.ceil(len(self.train) / batch)


def scope_set(recipe: PaperRecipe, data: Data) -> TrainingSet:
    own = (example for example in data.own if example.convention == "cd-sco")
    negations = [one for one in _negations(own, recipe.scope_corpora, data) if one[1].scope is not None]
    instances = [instance for instance, _, _ in negations]
    inside = [positions(frame.scope or (), spans) for _, frame, spans in negations]
    train, dev = _split(instances, recipe.settings, "scope", "--cd-sco")
    return TrainingSet(instances, inside, train, dev, word_f1, recipe.settings.scope_epochs)


def focus_set(recipe: PaperRecipe, data: Data) -> TrainingSet:
    labelled = [
        (one[0], focus) for one in _negations(data.own, recipe.focus_corpora, data) if (focus := focus_of(*one))
    ]
    instances = [instance for instance, _ in labelled]
    inside = [as_tagged(focus, instance) for instance, focus in labelled]
    train, dev = _split(instances, recipe.settings, "focus", "--labels or --pb-foc")
    return TrainingSet(instances, inside, train, dev, exact_f1, recipe.settings.focus_epochs)


def exact_f1(true: Inside, found: Inside) -> float:
    """PB-FOC's measure: precision over the rows with a prediction, and recall over all."""
    right = sum(one == other for one, other in zip(true, found, strict=True) if other)
    return 200 * right / (len(true) + sum(map(bool, found)))


def word_f1(true: Inside, found: Inside) -> float:
    right = sum(len(one & other) for one, other in zip(true, found, strict=True))
    return 200 * right / (sum(map(len, (*true, *found))) or 1)


def _negations(own: Iterable[Example], corpora: Sequence[str], data: Data) -> list[tuple[Instance, Frame, list[Span]]]:
    examples = [*own, *(example for name in corpora for example in data.corpora.get(name, ()))]
    return [negation for example in examples for negation in instances_of(example)]


def _split(
    instances: Sequence[Instance], settings: PaperSettings, what: str, option: str
) -> tuple[list[int], list[int]]:
    """By sentence, so that none has a negation on each side."""
    sentences = sorted({instance.words for instance in instances})
    if len(sentences) < 2:
        raise NegfocusError(
            f"The {what} network needs at least 2 sentences with a labelled {what}, and has {len(sentences)}. "
            f"Give more with {option}."
        )
    dev = set(random.Random(settings.seed).sample(sentences, max(1, round(settings.dev_share * len(sentences)))))
    sides: tuple[list[int], list[int]] = [], []
    for place, instance in enumerate(instances):
        sides[instance.words in dev].append(place)
    return sides
