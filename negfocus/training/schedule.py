"""Which sentences each epoch of a recipe holds."""

import random
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import cycle, islice

from negfocus.corpora.examples import Example
from negfocus.model.config import Config
from negfocus.model.inputs import PieceTokenizer
from negfocus.training.recipe import Recipe
from negfocus.training.targets import Target, to_target

# As headlines, wire services and scrapers leave a text. A zero-width space is no part of a word, and keeps the offsets.
_DAMAGE: tuple[Callable[[str], str], ...] = (
    str.upper,
    str.lower,
    lambda text: re.sub(r"(?<![\w'’])[a-z]", lambda letter: letter[0].upper(), text),
    lambda text: re.sub(r"(?<=\w)(?<!won)(?<!can)['’](?=\w)", "\u200b", text),
)


def plan_epochs(
    recipe: Recipe,
    corpora: Mapping[str, Sequence[Example]],
    own: Sequence[Example],
    config: Config,
    tokenizer: PieceTokenizer,
) -> list[list[Target]]:
    """A corpus that is taken in part goes on where the last epoch left it, so that all of it is seen in turn."""
    sources: dict[str | None, Sequence[Example]] = dict([(None, own), *corpora.items()])
    streams, sizes = {}, {}
    for name in sources.keys() & {None, *recipe.trained}:
        rng = random.Random(f"{recipe.settings.seed} {name}")
        damaged = [_damaged(one, rng.choice(_DAMAGE)) for one in sources[name] if rng.random() < recipe.settings.damage]
        targets = [to_target(example, config, tokenizer) for example in (*sources[name], *damaged)]
        targets = [target for target in targets if target.words and target.size <= config.window]
        rng.shuffle(targets)
        streams[name], sizes[name] = cycle(targets), len(targets)
    return [
        [
            target
            for name, share in [*stage.shares.items(), (None, stage.own_share)]
            if name in sources
            for target in islice(streams[name], round(share * sizes[name]))
        ]
        for stage in recipe.stages
        for _ in range(stage.epochs)
    ]


def _damaged(example: Example, damage: Callable[[str], str]) -> Example:
    sentences = tuple(changed if len(changed := damage(one)) == len(one) else one for one in example.passage.sentences)
    passage = example.passage._replace(sentences=sentences)
    return replace(example, text=passage.sentence, in_article=passage)
