"""Layers that stand in for torch's at export, and make ONNX Runtime work in 8 bits.

No scale is taken from a batch, so a sentence gets the same result in any company. The buffers only name what the loader
is to supply.
"""

import torch
from torch import Tensor, nn

from negfocus.model.files import DAMPING, SCALE
from negfocus.model.onnx_backend import INTEGERS, STORED
from negfocus.training.operators import operator

MIDDLE = 128  # of the 256 steps, the one that stands for zero
_GELU_FLOOR = 0.171  # no GELU is further below zero
_GELU_ZERO = 16
_APART = 2


class IntegerLinear(nn.Module):
    """A linear layer whose input has a fixed scale for each channel, as `find_damping` gives them."""

    def __init__(self, linear: nn.Linear, damping: Tensor) -> None:
        super().__init__()
        self.bias: Tensor | None = linear.bias
        self.width = linear.out_features
        self.register_buffer("weight" + INTEGERS, torch.zeros_like(linear.weight.T, dtype=torch.int8))
        self.register_buffer("weight" + SCALE, torch.zeros(self.width))
        self.register_buffer("weight" + DAMPING, damping.clone())

    def forward(self, inputs: Tensor) -> Tensor:
        return self.product(self.quantise(inputs), MIDDLE, self.bias)

    def quantise(self, inputs: Tensor) -> Tensor:
        damped, one = inputs * self.get_buffer("weight" + DAMPING), torch.tensor(1.0)
        return operator("QuantizeLinear", damped, one, _byte(MIDDLE), shape=inputs.shape, dtype=torch.uint8)

    def product(self, inputs: Tensor, zero: int, bias: Tensor | None) -> Tensor:
        weight, scale = self.get_buffer("weight" + INTEGERS), self.get_buffer("weight" + SCALE)
        given = inputs, weight, torch.tensor(1.0), scale, _byte(zero), None, bias
        return operator("com.microsoft::MatMulIntegerToFloat", *given, shape=(*inputs.shape[:-1], self.width))


class RowLinear(IntegerLinear):
    """Each word piece gets a scale of its own. That is slower, but a GELU's peaks differ too much to share one.

    A few inputs meet a weight so large that the rest of its row would round to nothing, so theirs stay floats.
    """

    def __init__(self, linear: nn.Linear, after_gelu: bool = False) -> None:
        apart = linear.weight.abs().amax(dim=0).topk(_APART).indices
        super().__init__(linear, torch.ones(linear.in_features).index_fill(0, apart, torch.inf))
        self.weight, self.apart = linear.weight, apart
        self.zero, self.floor = (_GELU_ZERO, _GELU_FLOOR) if after_gelu else (MIDDLE, 1e-6)

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.reshape(-1, int(inputs.shape[-1]))
        peaks = (rows.abs() if self.zero == MIDDLE else rows).amax(dim=1)
        scales = (peaks / (255 - self.zero)).clamp(min=self.floor / self.zero)
        zeros = _byte(self.zero).expand_as(scales)
        integers = operator("QuantizeLinear", rows, scales, zeros, shape=rows.shape, dtype=torch.uint8, axis_i=0)
        floats = nn.functional.linear(rows[:, self.apart], self.weight[:, self.apart], self.bias)
        outputs = self.product(integers, self.zero, None) * scales[:, None] + floats
        return outputs.reshape(inputs.shape[0], -1, self.width)


class IntegerEmbedding(nn.Module):
    """Vectors that stay in memory as they are stored, in a quarter of the room."""

    def __init__(self, embedding: nn.Embedding) -> None:
        super().__init__()
        self.register_buffer("weight" + STORED, torch.zeros_like(embedding.weight, dtype=torch.int8))
        self.register_buffer("weight" + SCALE, torch.zeros(embedding.num_embeddings))

    def forward(self, pieces: Tensor) -> Tensor:
        vectors, scales = self.get_buffer("weight" + STORED), self.get_buffer("weight" + SCALE)
        return vectors[pieces].float() * scales[pieces][..., None]


def find_damping(inputs: Tensor, weight: Tensor) -> Tensor:
    """Factors that bring each channel of these (rows, channels) within ±127. The loader divides the weights by them.

    A few channels are many times larger than the rest. The inputs and the weights share that burden evenly.
    """
    sizes = inputs.pow(4).mean(dim=0).pow(0.25).clamp(min=1e-6)
    factors = (weight.square().mean(dim=0).sqrt().clamp(min=1e-6) / sizes).sqrt()
    return factors * 127 / (inputs * factors).abs().max().clamp(min=1e-6)


def _byte(value: int) -> Tensor:
    return torch.tensor(value, dtype=torch.uint8)
