"""A recipe for the paper's networks."""

from collections.abc import Collection
from typing import Any, Self

from pydantic import Field, model_validator

from negfocus.corpora.formats import Format
from negfocus.paper.settings import PaperSettings, Sizes, Variant
from negfocus.training.recipe import BaseRecipe, given


class PaperRecipe(BaseRecipe):
    """Trains the paper's networks. The frozen `encoder` stands in for whichever of GloVe and ELMo is not given."""

    variant: Variant
    encoder: str = Field(min_length=1)
    glove: str | None = None
    elmo_options: str | None = None
    elmo_weights: str | None = None
    sizes: Sizes = Sizes()
    settings: PaperSettings = PaperSettings()
    scope_corpora: list[str] = Field(default=[])  # the user's CD-SCO files replace these
    focus_corpora: list[str] = Field(default=[])  # and the user's other files these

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

    @property
    def files(self) -> dict[str, str]:
        return given(glove=self.glove, elmo_options=self.elmo_options, elmo_weights=self.elmo_weights)

    def replaced_by(self, formats: Collection[Format]) -> set[str]:
        return {
            name for format in formats for name in (self.scope_corpora if format == "cd-sco" else self.focus_corpora)
        }

    def origin(self, current: str) -> str:
        return f"the paper's {self.variant} over {current}, with {self.vectors}"

    def objection(self) -> str:
        return "only `negfocus models promote` makes the paper's networks current"

    def with_options(self, epochs: int | None, options: dict[str, Any]) -> dict[str, Any]:
        fields, patience = self.model_dump(), options.get("patience")
        fields["settings"] |= given(patience=patience, scope_epochs=epochs, focus_epochs=epochs)
        return fields | {name: value for name, value in options.items() if name != "patience"}

    @model_validator(mode="after")
    def _elmo_is_whole(self) -> Self:
        if bool(self.elmo_options) != bool(self.elmo_weights):
            raise ValueError("ELMo needs both --elmo-options and --elmo-weights")
        return self
