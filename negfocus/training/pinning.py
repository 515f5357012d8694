"""A BiLSTM that can run in 8 bits over a whole batch, and still give a row the same result in any company.

ONNX Runtime scales an LSTM's input, and its state at every step, by the extremes of the batch. Two constant inputs
and two saturated units are therefore added, which are always the extremes and feed into nothing.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from negfocus.model.heads import BiLstm
from negfocus.model.onnx_backend import TOP
from negfocus.training.operators import operator

_GATES = [0, 3, 1, 2]  # input, output, forget and cell, which is ONNX's order
_PINS = 30 * torch.tensor([[-1.0], [1.0], [1.0], [0.0]])  # biases under which a cell keeps what it starts with
_HEADROOM = 1.1  # over the largest input that the sample gave


class PinnedBiLstm(nn.Module):
    """For export. The graph rearranges and rounds the weights, which the runtime does once, at load."""

    def __init__(self, lstm: BiLstm, inputs: Tensor) -> None:
        super().__init__()
        self.ahead, self.back = lstm.ahead, lstm.back
        self.size, self.reach = lstm.ahead.hidden_size, _HEADROOM * float(inputs.abs().max())

    def forward(self, words: Tensor, length: Tensor) -> Tensor:
        of_input, of_state, *biases = (
            torch.stack(pair).reshape(2, 4, self.size, -1)[:, _GATES]
            for pair in zip(self.ahead.parameters(), self.back.parameters(), strict=True)
        )
        bias = torch.cat([(biases[0] + biases[1])[..., 0], _PINS.expand(2, 4, 2)], dim=2).reshape(2, -1)
        (of_input, *input_scaling), (of_state, *state_scaling) = map(self._rounded, (of_input, of_state))
        words = words.transpose(0, 1).clamp(-self.reach, self.reach)
        pins = torch.tensor([self.reach, -self.reach]).expand(words.shape[0], words.shape[1], 2)
        cells = pad(_tanh_peak(bias[0, 0]) * torch.tensor([1.0, -1.0]), (self.size, 0)).expand(2, words.shape[1], -1)
        states = operator(
            "com.microsoft::DynamicQuantizeLSTM",
            *(torch.cat([words, pins], dim=-1), of_input, of_state, torch.cat([bias, 0 * bias], dim=1), length.int()),
            *(None, cells, None, *input_scaling, *state_scaling),
            shape=(words.shape[0], 2, words.shape[1], self.size + 2),
            direction_s="bidirectional",
            hidden_size_i=self.size + 2,
        )
        return states[..., : self.size].permute(2, 0, 1, 3).reshape(words.shape[1], -1, 2 * self.size)

    def _rounded(self, weight: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """From (directions, gates, units, inputs) to (directions, inputs, outputs), their scales and their zeros."""
        matrix = pad(weight, (0, 2, 0, 2)).reshape(2, 4 * (self.size + 2), -1).transpose(1, 2)
        scale = matrix.abs().amax(dim=1).clamp(min=1e-8) / TOP
        return (matrix / scale[:, None]).round().to(torch.int8), scale, (0 * scale).to(torch.int8)


def _tanh_peak(weight: Tensor) -> Tensor:
    """The runtime's tanh passes 1 by a hair just before it levels off, so the graph tries every float from 8 to 9."""
    start = 8 + 0 * weight  # or the exporter would work it out with its own tanh
    tried = operator("Range", start, torch.tensor(9.0), torch.tensor(2.0**-20), shape=(2**20,))
    return tried[tried.tanh().argmax(dim=0, keepdim=True)]
