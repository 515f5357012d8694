"""The whole network in torch, which training, CUDA inference and the ONNX export share."""

import torch
from torch import nn
from torchcrf import CRF
from transformers import PreTrainedModel

from negfocus.model.config import Config
from negfocus.model.context_head import ContextHead
from negfocus.model.heads import FocusHead, FrameHead, VerbHead
from negfocus.model.labels import allowed_role_steps
from negfocus.model.word_encoder import WordEncoder

_FORBIDDEN = -1e4


class Network(nn.Module):
    """The steps are separate modules, because decoding stands between them."""

    def __init__(self, transformer: PreTrainedModel, config: Config, dropout: float = 0.0) -> None:
        super().__init__()
        width = transformer.config.hidden_size
        if getattr(transformer, "pooler", None) is not None:
            transformer.register_module("pooler", None)
        self.config = config
        self.words = WordEncoder(transformer, config, dropout)
        self.verbs = VerbHead(width, config)
        self.frames = FrameHead(width, config, dropout)
        self.focus = FocusHead(width, config, dropout)
        if config.context:
            self.context = ContextHead(self.words, config.frame_size, config.context, dropout)
        self.role_crf = CRF(1 + 2 * len(config.roles), batch_first=True)
        self.scope_crf = CRF(2, batch_first=True)
        self.forbid_invalid_roles()

    @torch.no_grad()
    def forbid_invalid_roles(self) -> None:
        """Rule out a role that goes on without having begun. Training calls this after every update."""
        opens, follows = (
            torch.from_numpy(mask).to(self.role_crf.transitions.device)
            for mask in allowed_role_steps(self.role_crf.num_tags)
        )
        self.role_crf.start_transitions.masked_fill_(~opens, _FORBIDDEN)
        self.role_crf.transitions.masked_fill_(~follows, _FORBIDDEN)
