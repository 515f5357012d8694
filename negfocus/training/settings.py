"""The numbers that steer training."""

from pydantic import BaseModel, ConfigDict, Field


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    seed: int = Field(default=0, ge=0, lt=2**31)
    encoder_rate: float = Field(default=2e-4, gt=0)
    head_rate: float = Field(default=1.5e-3, gt=0)
    dropout: float = Field(default=0.15, ge=0, lt=1)
    piece_dropout: float = Field(default=0.08, ge=0, lt=1)
    damage: float = Field(default=0.03, ge=0, le=1)  # the share of sentences shown in capitals, or without apostrophes
    batch_pieces: int = Field(default=640, gt=0)
    checkpoint_seconds: float = Field(default=120, ge=0)


class Shape(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    frame_size: int = Field(default=320, gt=0, multiple_of=2)
    context_size: int = Field(default=128, gt=0, multiple_of=2)
    context_embedding: int = Field(default=64, ge=0)  # 0 makes a teacher, whose encoder reads the whole passage
