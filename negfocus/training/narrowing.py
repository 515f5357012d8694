"""Takes from each feed-forward block the neurons that the others can best stand in for (Optimal Brain Surgeon)."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from negfocus.errors import NegfocusError
from negfocus.model.inputs import PieceTokenizer, by_length
from negfocus.model.word_encoder import WordEncoder
from negfocus.text.words import Word

_AT_ONCE = 0.015  # the share of neurons that go before the costs are worked out again
_RIDGE = 1e-3
_BATCH_PIECES = 1500


@torch.no_grad()
def narrow(encoder: WordEncoder, tokenizer: PieceTokenizer, sentences: Sequence[Sequence[Word]], size: int) -> None:
    """In place. The neurons that stay are refitted to give the block's old output on these sentences."""
    modules, config = dict(encoder.transformer.named_modules()), encoder.transformer.config
    layers = [name.removesuffix("intermediate.dense") for name in modules if name.endswith("intermediate.dense")]
    if not layers:
        raise NegfocusError(f"feed_forward needs an encoder built like BERT, which a {config.model_type} is not.")
    if size >= config.intermediate_size:
        return
    outputs = [modules[f"{layer}output.dense"] for layer in layers]
    for layer, output, moments in zip(layers, outputs, _moments(encoder, outputs, tokenizer, sentences), strict=True):
        weights = torch.cat([output.weight, output.bias[:, None]], dim=1).double()
        kept, weights = _prune(weights, moments, modules[f"{layer}output.LayerNorm"].weight, size)
        inner = modules[f"{layer}intermediate.dense"]
        _set(inner, inner.weight[kept], inner.bias[kept])
        _set(output, weights[:, :-1], weights[:, -1])
    config.intermediate_size = size


def _moments(
    encoder: WordEncoder, layers: Sequence[nn.Module], tokenizer: PieceTokenizer, sentences: Sequence[Sequence[Word]]
) -> list[Tensor]:
    """For each layer, the summed outer products of its inputs, with a 1 after them for the bias."""
    seen: dict[nn.Module, Tensor] = {}
    hooks = [layer.register_forward_pre_hook(lambda layer, inputs: seen.update({layer: inputs[0]})) for layer in layers]
    totals = [torch.zeros(()).double() for _ in layers]
    for group in by_length([tokenizer.size(words) for words in sentences], _BATCH_PIECES):
        pieces, attention = map(torch.from_numpy, tokenizer.batch([sentences[i] for i in group])[:2])
        encoder.eval().encode(pieces, attention)
        inputs = (nn.functional.pad(seen[layer][attention > 0], (0, 1), value=1) for layer in layers)
        totals = [total + (one.T @ one).double() for total, one in zip(totals, inputs, strict=True)]
    for hook in hooks:
        hook.remove()
    return totals


def _prune(weights: Tensor, moments: Tensor, gain: Tensor, size: int) -> tuple[Tensor, Tensor]:
    """The neurons that stay, and their new weights. An output counts by the `gain` that the layer norm gives it."""
    kept = torch.arange(len(moments))
    inverse = torch.linalg.inv(moments + _RIDGE * moments.diag().mean() * torch.eye(len(moments)))
    while (excess := len(kept) - 1 - size) > 0:
        cost = (weights * gain[:, None]).square().sum(dim=0) / inverse.diag()
        cost[-1] = torch.inf  # the bias
        order, count = cost.argsort(), min(excess, math.ceil(_AT_ONCE * len(kept)))
        gone, left = order[:count], order[count:].sort().values
        shares = torch.linalg.solve(inverse[gone][:, gone], inverse[gone][:, left])
        weights = weights[:, left] - weights[:, gone] @ shares
        inverse, kept = inverse[left][:, left] - inverse[left][:, gone] @ shares, kept[left]
    return kept[:-1], weights


def _set(layer: nn.Linear, weight: Tensor, bias: Tensor) -> None:
    layer.weight, layer.bias = (nn.Parameter(part.float().contiguous()) for part in (weight, bias))
    layer.out_features, layer.in_features = weight.shape
