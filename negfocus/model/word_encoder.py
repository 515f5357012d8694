"""The pretrained transformer, and what turns its pieces into words."""

import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel
from transformers import PreTrainedModel

from negfocus.model.config import Config
from negfocus.model.heads import MASKED, pool_pieces

# Not cuDNN's attention, which plans anew for every shape of batch.
_ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


class WordEncoder(nn.Module):
    """A vector and a part of speech for each word."""

    def __init__(self, transformer: PreTrainedModel, config: Config, dropout: float) -> None:
        super().__init__()
        self.width: int = transformer.config.hidden_size
        self.transformer = transformer
        self.norm = nn.LayerNorm(self.width)
        self.capitals = nn.Embedding(2, self.width)
        nn.init.zeros_(self.capitals.weight)
        self.dropout = nn.Dropout(dropout)
        self.tags = nn.Linear(self.width, len(config.parts_of_speech))

    def encode(self, pieces: Tensor, attention: Tensor) -> Tensor:
        """(sentences, pieces, width). On a GPU it trains in bfloat16, which the heads' LSTMs could not bear."""
        dtype = self.norm.weight.dtype
        bias = (1 - attention[:, None, None, :].to(dtype)) * MASKED
        with (
            sdpa_kernel(_ATTENTION),
            torch.autocast(pieces.device.type, torch.bfloat16, self.training and pieces.is_cuda),
        ):
            hidden: Tensor = self.transformer(input_ids=pieces, attention_mask=bias).last_hidden_state
        return hidden.to(dtype)

    def forward(
        self, pieces: Tensor, attention: Tensor, first: Tensor, last: Tensor, capitals: Tensor
    ) -> tuple[Tensor, Tensor]:
        pooled = pool_pieces(self.encode(pieces, attention), first, last)
        words = self.dropout(self.norm(pooled) + self.capitals(capitals))
        return words, self.tags(words)
