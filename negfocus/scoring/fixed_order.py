"""The baseline that reads no words: the focus is whichever role comes first in one order of labels."""

from collections import Counter
from collections.abc import Iterable, Sequence

from negfocus.corpora.examples import Example
from negfocus.corpora.instances import focus_of, instances_of
from negfocus.model.instance import Instance
from negfocus.model.labels import VERB


def fixed_order(train: Iterable[Example], instances: Sequence[Instance]) -> list[frozenset[int]]:
    """Each instance's focus by the order that is learned from `train`."""
    order = _learn(train)
    return [next((own[label] for label in order if label in own), frozenset()) for own in map(_options, instances)]


def _options(instance: Instance) -> dict[str, frozenset[int]]:
    """Of two roles with one label, the later stands for both."""
    verb = {} if instance.verb is None else {VERB: frozenset({instance.verb})}
    return {label: frozenset(words) for label, words in instance.roles} | verb


def _learn(train: Iterable[Example]) -> list[str]:
    """Next comes the label that is most often the focus, among the negations that no earlier label has decided."""
    undecided = [
        {label: words == focus for label, words in _options(instance).items()}
        for example in train
        for instance, frame, spans in instances_of(example)
        if instance.verb is not None and (focus := focus_of(instance, frame, spans))
    ]
    order = []
    while undecided:
        present = Counter(label for options in undecided for label in options)
        right = Counter(label for options in undecided for label, is_focus in options.items() if is_focus)
        # The added one keeps a label that was seen once from leading.
        order.append(max(sorted(present), key=lambda label: right[label] / (present[label] + 1)))
        undecided = [options for options in undecided if order[-1] not in options]
    return [*order, VERB]
