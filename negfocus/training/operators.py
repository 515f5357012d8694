"""Operators of ONNX Runtime that torch's tracer does not know."""

from collections.abc import Callable, Sequence
from typing import Any, cast

import torch
from torch import Tensor


def operator(
    name: str, *inputs: Tensor | None, shape: Sequence[int], dtype: torch.dtype = torch.float32, **attributes: object
) -> Tensor:
    """One node of the graph, past which tracing goes on with zeros. An attribute ends in its type, as `axis_i` does."""
    sizes = [int(size) for size in shape]

    class Operator(torch.autograd.Function):
        @staticmethod
        def forward(*_: Any) -> Tensor:
            return torch.zeros(sizes, dtype=dtype)

        @staticmethod
        def symbolic(graph: Any, *values: Any) -> Any:
            absent = graph.op("prim::Constant").setType(torch.OptionalType.ofTensor())
            result = graph.op(name, *(absent if value is None else value for value in values), **attributes)
            return result.setType(values[0].type().with_dtype(dtype).with_sizes([None] * len(sizes)))

    return cast(Callable[..., Tensor], Operator.apply)(*inputs)
