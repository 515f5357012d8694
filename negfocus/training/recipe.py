"""A recipe says what to train on, in which order, and what to hold out."""

import tomllib
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from negfocus.errors import NegfocusError
from negfocus.training.settings import Settings

RECIPES = Path(__file__).parent / "recipes"
Format = Literal["labels", "propbank", "cd-sco", "pb-foc"]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Corpus(_Strict):
    """Paths are relative to the data folder; those that start with `package:` ship with negfocus."""

    format: Format = "labels"
    files: list[str]
    articles: list[str] = []
    optional: bool = False


class Stage(_Strict):
    """`shares` says how much of each corpus an epoch takes: 0.25 is a fresh quarter, 2 is all of it twice."""

    epochs: int = Field(gt=0)
    shares: dict[str, float]
    own_share: float = Field(default=1, ge=0)  # of the labels that the user adds


class Recipe(_Strict):
    """With no `encoder`, training goes on from the current model."""

    encoder: str | None = None
    layers: int | None = Field(default=None, gt=0)  # keep only the encoder's lowest layers
    settings: Settings = Settings()
    corpora: dict[str, Corpus] = {}
    stages: list[Stage] = Field(min_length=1)
    held_out: list[str] = []  # the corpora that decide promotion
    calibration: list[str] = []  # the corpora that the confidence is fitted on

    @model_validator(mode="after")
    def _names_agree(self) -> Self:
        trained = {name for stage in self.stages for name in stage.shares}
        unseen = {*self.held_out, *self.calibration}
        if unknown := (trained | unseen) - self.corpora.keys():
            raise ValueError(f"no corpus is called {', '.join(sorted(unknown))}")
        if both := trained & unseen:
            raise ValueError(f"{', '.join(sorted(both))} cannot be both trained on and held out")
        return self


def read_recipe(name: str) -> Recipe:
    """A built-in recipe by its name, or a TOML file by its path."""
    built_in = {path.stem: path for path in sorted(RECIPES.glob("*.toml"))}
    try:
        return Recipe.model_validate(tomllib.loads(built_in.get(name, Path(name)).read_text("utf-8-sig")))
    except OSError as error:
        raise NegfocusError(f"Recipe {name}: {error.strerror}. Built in: {', '.join(built_in)}.") from None
    except ValidationError as error:
        problems = "; ".join(f"{'.'.join(map(str, e['loc']))} {e['msg']}".strip() for e in error.errors())
        raise NegfocusError(f"Recipe {name}: {problems}.") from None
    except ValueError as error:
        raise NegfocusError(f"Recipe {name} is not TOML: {error}.") from None


def choose_recipe(
    name: str | None, encoder: str | None, has_labels: bool, epochs: int | None, seed: int | None
) -> Recipe:
    """With labels and no encoder, go on from the current model. Otherwise train as the shipped model was."""
    recipe = read_recipe(name or ("continue" if has_labels and not encoder else "shipped"))
    changes: dict[str, object] = {}
    if encoder and encoder != recipe.encoder:
        changes |= {"encoder": encoder, "layers": None}
    if epochs:
        changes["stages"] = [stage.model_copy(update={"epochs": epochs}) for stage in recipe.stages]
    if seed is not None:
        changes["settings"] = recipe.settings.model_copy(update={"seed": seed})
    return recipe.model_copy(update=changes)
