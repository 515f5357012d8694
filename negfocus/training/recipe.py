"""A recipe says what to train on, in which order, and what to hold out."""

import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from negfocus.corpora.formats import Format
from negfocus.errors import NegfocusError
from negfocus.training.settings import Settings, Shape

RECIPES = Path(__file__).parent / "recipes"
_KNOWN = Path(__file__).parent / "data" / "corpora.toml"


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Corpus(_Strict):
    """Paths are relative to the data folder; those that start with `package:` ship with negfocus."""

    format: Format = "labels"
    files: list[str]
    articles: list[str] = []
    optional: bool = False
    synthetic: bool = False  # written for training, so that scores on it say little of real text
    taught: bool = False  # of verdicts: the network is trained on their sentences, and so is too sure of them
    weight: float = Field(default=1, gt=0)  # how much it counts when the confidences or the judge are calibrated


class Stage(_Strict):
    """`shares` says how much of each corpus an epoch takes: 0.25 is a fresh quarter, 2 is all of it twice."""

    epochs: int = Field(gt=0)
    shares: dict[str, float]
    own_share: float = Field(default=1, ge=0)  # of the labels that the user adds


class BaseRecipe(_Strict):
    """What the retrain flow needs to know of any recipe."""

    holds_out_own: ClassVar[bool] = False  # whether a part of the user's labels joins the comparison

    encoder: str | None = None
    layers: int | None = Field(default=None, gt=0)  # keep only the encoder's lowest layers
    corpora: dict[str, Corpus] = {}
    held_out: list[str] = []  # the corpora that decide promotion
    calibration: list[str] = []  # the corpora that the confidence is fitted on
    verdicts: list[str] = []  # the corpora that the judge of alternatives is fitted on
    # Negations in real text that each of those two needs. With 200, the focus has a standard error of 3 points.
    fewest_real: int = Field(default=200, gt=0)

    @property
    def trained(self) -> set[str]:
        """The corpora that are trained on."""
        raise NotImplementedError

    @property
    def files(self) -> dict[str, str]:
        """What it needs besides corpora, by the option that names each."""
        return {}

    def replaced_by(self, formats: Collection[Format]) -> set[str]:
        """The corpora that give way to the user's files of these formats."""
        return set()

    def origin(self, current: str) -> str:
        """What the candidate was made from, given the current model's version."""
        return self.encoder or current

    def objection(self) -> str | None:
        """Why its candidates are not promoted, whatever they score."""
        return None

    def with_options(self, epochs: int | None, options: dict[str, Any]) -> dict[str, Any]:
        """Its fields under the command line's options."""
        raise NotImplementedError

    @model_validator(mode="after")
    def _names_agree(self) -> Self:
        trained, unseen = self.trained, {*self.held_out, *self.calibration, *self.verdicts}
        known = tomllib.loads(_KNOWN.read_text("utf-8"))
        self.corpora.update(
            {name: Corpus(**known[name]) for name in known if name in (trained | unseen) - self.corpora.keys()}
        )
        if unknown := (trained | unseen) - self.corpora.keys():
            raise ValueError(f"no corpus is called {', '.join(sorted(unknown))}")
        if both := trained & unseen:
            raise ValueError(f"{', '.join(sorted(both))} cannot be both trained on and held out")
        return self


class Recipe(BaseRecipe):
    """With no `encoder`, training goes on from the current model."""

    holds_out_own: ClassVar[bool] = True

    feed_forward: int | None = Field(default=None, gt=0)  # keep only this many neurons of each layer's block
    shape: Shape = Shape()  # of new heads, under an `encoder`
    settings: Settings = Settings()
    stages: list[Stage] = Field(min_length=1)

    @property
    def trained(self) -> set[str]:
        return {name for stage in self.stages for name in stage.shares}

    def objection(self) -> str | None:
        return None if self.shape.context_embedding else "a teacher is too slow to annotate with"

    def with_options(self, epochs: int | None, options: dict[str, Any]) -> dict[str, Any]:
        if options:
            option = next(iter(options)).replace("_", "-")
            raise NegfocusError(
                f"--{option} is for the paper's networks, which this recipe does not train. Use --recipe paper."
            )
        fields = self.model_dump()
        return fields | {"stages": [stage | given(epochs=epochs) for stage in fields["stages"]]}


def given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}
