"""Which sentences each epoch of a recipe holds."""

import random
from collections.abc import Mapping, Sequence
from itertools import cycle, islice

from negfocus.training.examples import Example
from negfocus.training.recipe import Recipe
from negfocus.training.targets import Target, to_target


def plan_epochs(recipe: Recipe, corpora: Mapping[str, Sequence[Example]], own: Sequence[Example]) -> list[list[Target]]:
    """A corpus that is taken in part goes on where the last epoch left it, so that all of it is seen in turn."""
    sources: dict[str | None, Sequence[Example]] = dict([(None, own), *corpora.items()])
    streams = {}
    for name, examples in sources.items():
        targets = [to_target(example) for example in examples]
        random.Random(f"{recipe.settings.seed} {name}").shuffle(targets)
        streams[name] = cycle(targets)
    return [
        [
            target
            for name, share in [*stage.shares.items(), (None, stage.own_share)]
            if name in sources
            for target in islice(streams[name], round(share * len(sources[name])))
        ]
        for stage in recipe.stages
        for _ in range(stage.epochs)
    ]
