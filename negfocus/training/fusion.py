"""A BERT's layers in a few large operators, for export. There is no mask: the CPU path never pads a sentence."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn
from transformers.modeling_outputs import BaseModelOutput

from negfocus.training.integers import MIDDLE, IntegerLinear, RowLinear, find_damping
from negfocus.training.operators import operator

_PARTS = ("query", "key", "value")


def is_bert(config: Any) -> bool:
    return config.model_type in ("bert", "roberta", "xlm-roberta") and config.hidden_act == "gelu"


class FusedBert(nn.Module):
    """It takes over the transformer's modules, so that the weights keep their names. `seen` has each one's inputs."""

    def __init__(self, transformer: Any, seen: Mapping[nn.Module, Tensor]) -> None:
        super().__init__()
        self.embeddings, self.encoder = transformer.embeddings, transformer.encoder
        self.heads = transformer.config.num_attention_heads
        for layer in self.encoder.layer:
            parts = [getattr(layer.attention.self, name) for name in _PARTS]
            shared = find_damping(seen[parts[0]], torch.cat([part.weight for part in parts]))
            for name, part in zip(_PARTS, parts, strict=True):
                setattr(layer.attention.self, name, IntegerLinear(part, shared))
            for block in (layer.attention.output, layer.intermediate):
                block.dense = IntegerLinear(block.dense, find_damping(seen[block.dense], block.dense.weight))
            layer.output.dense = RowLinear(layer.output.dense, after_gelu=True)

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> BaseModelOutput:
        hidden = self.embeddings(input_ids=input_ids)
        for layer in self.encoder.layer:
            parts = [getattr(layer.attention.self, name) for name in _PARTS]
            integers = parts[0].quantise(hidden)
            projected = (part.product(integers, MIDDLE, part.bias) for part in parts)
            mixed = operator(
                "com.microsoft::MultiHeadAttention", *projected, shape=hidden.shape, num_heads_i=self.heads
            )
            hidden = layer.attention.output(mixed, hidden)
            wide = layer.intermediate.dense(hidden)
            hidden = layer.output(operator("com.microsoft::FastGelu", wide, shape=wide.shape), hidden)
        return BaseModelOutput(hidden)
