"""A recipe says what to train on, in which order, and what to hold out."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from negfocus.errors import NegfocusError
from negfocus.paper.settings import PaperSettings, Sizes, Variant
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


class _Common(_Strict):
    layers: int | None = Field(default=None, gt=0)  # keep only the encoder's lowest layers
    corpora: dict[str, Corpus] = {}
    held_out: list[str] = []  # the corpora that decide promotion
    calibration: list[str] = []  # the corpora that the confidence is fitted on

    @property
    def trained(self) -> set[str]:
        """The corpora that are trained on."""
        raise NotImplementedError

    @model_validator(mode="after")
    def _names_agree(self) -> Self:
        trained, unseen = self.trained, {*self.held_out, *self.calibration}
        if unknown := (trained | unseen) - self.corpora.keys():
            raise ValueError(f"no corpus is called {', '.join(sorted(unknown))}")
        if both := trained & unseen:
            raise ValueError(f"{', '.join(sorted(both))} cannot be both trained on and held out")
        return self


class Recipe(_Common):
    """With no `encoder`, training goes on from the current model."""

    encoder: str | None = None
    settings: Settings = Settings()
    stages: list[Stage] = Field(min_length=1)

    @property
    def trained(self) -> set[str]:
        return {name for stage in self.stages for name in stage.shares}


class PaperRecipe(_Common):
    """Trains the paper's networks. The frozen `encoder` stands in for whichever of GloVe and ELMo is not given."""

    variant: Variant
    encoder: str = Field(min_length=1)
    glove: str | None = None
    elmo_options: str | None = None
    elmo_weights: str | None = None
    sizes: Sizes = Sizes()
    settings: PaperSettings = PaperSettings()
    scope_corpora: list[str] = []  # the user's CD-SCO files replace these
    focus_corpora: list[str] = []  # and the user's other files these

    @property
    def trained(self) -> set[str]:
        return {*self.scope_corpora, *self.focus_corpora}

    @property
    def stood_in_for(self) -> list[str]:
        return [name for name, path in (("ELMo", self.elmo_weights), ("GloVe", self.glove)) if not path]

    @property
    def vectors(self) -> str:
        """Where the word vectors come from, in words."""
        missing = self.stood_in_for
        given = " and ".join(name for name in ("ELMo", "GloVe") if name not in missing)
        stand_in = f"{self.encoder} standing in for {' and '.join(missing)}" if missing else ""
        return ", and ".join(filter(None, [given, stand_in]))

    @model_validator(mode="after")
    def _elmo_is_whole(self) -> Self:
        if bool(self.elmo_options) != bool(self.elmo_weights):
            raise ValueError("ELMo needs both --elmo-options and --elmo-weights")
        return self


def read_recipe(name: str) -> Recipe | PaperRecipe:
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
) -> Recipe | PaperRecipe:
    """With labels and no encoder, go on from the current model. Otherwise train as the shipped model was.

    `paper` has the options that only the paper's networks take, and any of them chooses their recipe.
    """
    paper = _given(**paper)
    name = name or ("paper" if paper else "continue" if has_labels and not encoder else "shipped")
    recipe = read_recipe(name)
    fields, settings = recipe.model_dump(), _given(seed=seed)
    if encoder and encoder != recipe.encoder:
        fields |= {"encoder": encoder, "layers": None}
    if isinstance(recipe, PaperRecipe):
        settings |= _given(patience=paper.pop("patience", None), scope_epochs=epochs, focus_epochs=epochs)
    elif paper:
        option = next(iter(paper)).replace("_", "-")
        raise NegfocusError(f"--{option} is for the paper's networks, which {name} does not train. Use --recipe paper.")
    elif epochs:
        fields["stages"] = [stage | {"epochs": epochs} for stage in fields["stages"]]
    with _checking(name):
        return recipe.model_validate(fields | paper | {"settings": fields["settings"] | settings})


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


@contextmanager
def _checking(name: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        problems = "; ".join(f"{'.'.join(map(str, e['loc']))} {e['msg']}".strip() for e in error.errors())
        raise NegfocusError(f"Recipe {name}: {problems.replace('Value error, ', '')}.") from None
