"""LSTMs that can run in 8 bits over a whole batch, and still give a row the same result in any company.

ONNX Runtime scales an LSTM's input, and its state at every step, by the extremes of the batch. Two constant inputs
and two saturated units are therefore added, which are always the extremes and feed into nothing.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

_SATURATED = 30.0
_HEADROOM = 1.2  # over the largest input that the sample gave


class _Pinned(nn.Module):
    def __init__(self, lstm: nn.LSTM, reach: float) -> None:
        super().__init__()
        self.size, self.reach = lstm.hidden_size, reach
        for name, weight in lstm.named_parameters():
            self.register_parameter(name, weight)

    def forward(self, words: Tensor) -> tuple[Tensor]:
        words = words.clamp(-self.reach, self.reach)
        words = torch.cat([words, torch.zeros_like(words[..., :2]) + torch.tensor([self.reach, -self.reach])], dim=-1)
        of_input, of_state, bias, state_bias = (weight.unflatten(0, (4, -1)) for weight in self.parameters())
        # The gates are input, forget, cell and output. All open, the two states are ±tanh(step), which none can pass.
        pins = _SATURATED * torch.tensor([[1.0, 1.0], [1.0, 1.0], [1.0, -1.0], [1.0, 1.0]])
        weights = [
            pad(of_input, (0, 2, 0, 2)).reshape(4 * (self.size + 2), -1),
            pad(of_state, (0, 2, 0, 2)).reshape(4 * (self.size + 2), self.size + 2),
            torch.cat([bias, pins], dim=1).flatten(),
            pad(state_bias, (0, 2)).flatten(),
        ]
        start = words.new_zeros(1, words.shape[0], self.size + 2)
        states, *_ = torch.lstm(words, (start, start), weights, True, 1, 0.0, False, False, True)
        return (states[..., : self.size],)


def pin_lstms(network: nn.Module, run_sample: Callable[[], object]) -> None:
    """Replace the network's LSTMs, all of one layer and one direction, for export."""
    lstms = {name: module for name, module in network.named_modules() if isinstance(module, nn.LSTM)}
    reach: dict[nn.Module, float] = {}
    for lstm in lstms.values():
        lstm.register_forward_pre_hook(lambda module, inputs: reach.update({module: float(inputs[0].abs().max())}))
    run_sample()
    for name, lstm in lstms.items():
        network.set_submodule(name, _Pinned(lstm, _HEADROOM * reach[lstm]))
