"""The numbers that steer training."""

from pydantic import BaseModel, ConfigDict, Field


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    seed: int = Field(default=0, ge=0, lt=2**31)
    encoder_rate: float = Field(default=2e-4, gt=0)
    head_rate: float = Field(default=1.5e-3, gt=0)
    dropout: float = Field(default=0.15, ge=0, lt=1)
    piece_dropout: float = Field(default=0.08, ge=0, lt=1)
    batch_pieces: int = Field(default=640, gt=0)
    checkpoint_seconds: float = Field(default=120, ge=0)
