"""The variants, sizes and training settings. The defaults are the paper's."""

from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, PositiveInt

Variant = Literal["nn", "nn+scope", "nn+context", "nn+scope+context"]
VARIANTS: tuple[Variant, ...] = get_args(Variant)


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Stack(_Strict):
    """A BiLSTM, with `units` in each direction and `dropout` between its layers."""

    layers: PositiveInt
    units: PositiveInt
    dropout: float = Field(ge=0, lt=1)


class Sizes(_Strict):
    scope: Stack = Stack(layers=2, units=350, dropout=0.6)
    focus: Stack = Stack(layers=3, units=350, dropout=0.6)
    context: Stack = Stack(layers=2, units=50, dropout=0.3)
    cue_embedding: PositiveInt = 50  # the paper gives none, so it is the verb's
    verb_embedding: PositiveInt = 50
    role_embedding: PositiveInt = 200
    scope_embedding: PositiveInt = 200


class PaperSettings(_Strict):
    seed: int = Field(default=0, ge=0, lt=2**31)
    rate: float = Field(default=0.001, gt=0)
    batch: PositiveInt = 24
    dev_share: float = Field(default=0.05, gt=0, le=0.5)
    patience: PositiveInt = 50
    scope_epochs: PositiveInt = 100  # at most; the focus network's limit is that of the authors' code
    focus_epochs: PositiveInt = 100
    checkpoint_seconds: float = Field(default=120, ge=0)


class Fitted(_Strict):
    """How one network's training went."""

    epochs: int
    best_epoch: int
    dev_f1: float


class Design(_Strict):
    """What a model's folder says of its networks."""

    variant: Variant
    sizes: Sizes
    vectors: str  # where the word vectors came from, in words
    fitted: dict[str, Fitted] = {}  # of "scope" and "focus"

    @property
    def reads_scope(self) -> bool:
        return "scope" in self.variant

    @property
    def reads_context(self) -> bool:
        return "context" in self.variant
