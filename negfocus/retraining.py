"""Choosing a recipe and training by it, whichever system it is for."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from negfocus.alternatives.judge import TEMPLATE_JUDGE
from negfocus.errors import NegfocusError
from negfocus.model.files import SHIPPED
from negfocus.paper.recipe import PaperRecipe
from negfocus.training.gather import Data, read_verdicts
from negfocus.training.recipe import RECIPES, BaseRecipe, Recipe, given

if TYPE_CHECKING:
    from negfocus.training.loop import Progress


def read_recipe(name: str) -> BaseRecipe:
    """A built-in recipe by its name, or a TOML file by its path. One with a `variant` is for the paper's networks."""
    built_in = {path.stem: path for path in sorted(RECIPES.glob("*.toml"))}
    try:
        fields = tomllib.loads(built_in.get(name, Path(name)).read_text("utf-8-sig"))
    except OSError as error:
        raise NegfocusError(f"Recipe {name}: {error.strerror}. Built in: {', '.join(built_in)}.") from None
    except ValueError as error:
        raise NegfocusError(f"Recipe {name} is not TOML: {error}.") from None
    with _checking(name):
        return PaperRecipe.model_validate(fields) if "variant" in fields else Recipe.model_validate(fields)


def choose_recipe(
    name: str | None, encoder: str | None, has_labels: bool, epochs: int | None, seed: int | None, **paper: Any
) -> BaseRecipe:
    """With labels and no encoder, go on from the current model. Otherwise train as the shipped model was.

    `paper` has the options that only the paper's networks take, and any of them chooses their recipe.
    """
    paper = given(**paper)
    name = name or ("paper" if paper else "continue" if has_labels and not encoder else "shipped")
    recipe = read_recipe(name)
    with _checking(name):
        fields = recipe.with_options(epochs, paper)
        if encoder and encoder != recipe.encoder:  # another encoder is taken whole
            fields |= {"encoder": encoder} | dict.fromkeys(fields.keys() & {"layers", "feed_forward"})
        return recipe.model_validate(fields | {"settings": fields["settings"] | given(seed=seed)})


def train_model(recipe: BaseRecipe, data: Data, current: Path, device: str, work: Path, progress: "Progress") -> Path:
    """`work` keeps the checkpoint, and gets the model."""
    from negfocus.paper.train import train_paper  # these import torch
    from negfocus.training.train import train_network

    if isinstance(recipe, Recipe):
        return train_network(recipe, data, current, device, work, progress)
    return train_paper(PaperRecipe.model_validate(recipe), data, current, device, work, progress)


def refit_judge(model: Path, data: str) -> None:
    """Fit only the judge of alternatives, in place, on the verdicts that ship. `data` holds their articles."""
    from negfocus.training.judging import fit_judge

    if not fit_judge(model, read_verdicts(read_recipe("shipped"), data), [], None):
        raise NegfocusError(f"{data} has too few of the judged articles. Run `negfocus data fetch`.")


def refit_template_judge(data: str) -> None:
    """Rewrite the judge that ships with the code, which a change to the templates or their features outdates."""
    from negfocus.training.judging import fit_template_judge

    TEMPLATE_JUDGE.write_bytes(fit_template_judge(SHIPPED, read_verdicts(read_recipe("shipped"), data)).to_json())


@contextmanager
def _checking(name: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        problems = "; ".join(f"{'.'.join(map(str, e['loc']))} {e['msg']}".strip() for e in error.errors())
        raise NegfocusError(f"Recipe {name}: {problems.replace('Value error, ', '')}.") from None
