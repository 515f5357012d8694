"""The whole network in torch, which training, CUDA inference and the ONNX export share."""

import torch
from torch import Tensor, nn
from torchcrf import CRF
from transformers import PreTrainedModel

from negfocus.model.heads import FocusHead, FrameHead, VerbHead, pool_pieces
from negfocus.model.labels import PARTS_OF_SPEECH, ROLE_TAGS, allowed_role_steps

_FORBIDDEN = -1e4


class WordEncoder(nn.Module):
    """A vector and a part of speech for each word."""

    def __init__(self, transformer: PreTrainedModel, dropout: float) -> None:
        super().__init__()
        width = transformer.config.hidden_size
        self.transformer = transformer
        self.norm = nn.LayerNorm(width)
        self.capitals = nn.Embedding(2, width)
        nn.init.zeros_(self.capitals.weight)
        self.dropout = nn.Dropout(dropout)
        self.tags = nn.Linear(width, len(PARTS_OF_SPEECH))

    def forward(
        self, pieces: Tensor, attention: Tensor, first: Tensor, last: Tensor, capitals: Tensor
    ) -> tuple[Tensor, Tensor]:
        dtype = self.norm.weight.dtype
        bias = (1 - attention[:, None, None, :].to(dtype)) * _FORBIDDEN
        hidden = self.transformer(input_ids=pieces, attention_mask=bias).last_hidden_state
        words = self.dropout(self.norm(pool_pieces(hidden, first, last)) + self.capitals(capitals))
        return words, self.tags(words)


class Network(nn.Module):
    """The four steps are separate modules, because decoding stands between them."""

    def __init__(self, transformer: PreTrainedModel, dropout: float = 0.0) -> None:
        super().__init__()
        width = transformer.config.hidden_size
        if getattr(transformer, "pooler", None) is not None:
            transformer.register_module("pooler", None)
        self.words = WordEncoder(transformer, dropout)
        self.verbs = VerbHead(width)
        self.frames = FrameHead(width, dropout)
        self.focus = FocusHead(width, dropout)
        self.role_crf = CRF(ROLE_TAGS, batch_first=True)
        self.scope_crf = CRF(2, batch_first=True)
        self.forbid_invalid_roles()

    @torch.no_grad()
    def forbid_invalid_roles(self) -> None:
        """Rule out a role that goes on without having begun. Training calls this after every update."""
        opens, follows = (torch.from_numpy(mask).to(self.role_crf.transitions.device) for mask in allowed_role_steps())
        self.role_crf.start_transitions.masked_fill_(~opens, _FORBIDDEN)
        self.role_crf.transitions.masked_fill_(~follows, _FORBIDDEN)
