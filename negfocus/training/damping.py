"""A transformer has a few channels many times larger than the rest, which would use up the whole range of 8 bits.

Those are scaled down on their way into a linear layer, and its weights are scaled up to match.
"""

from collections.abc import Callable

from torch import Tensor, nn

from negfocus.model.files import DAMPING

_ORDINARY = 0.99  # the share of channels that are left alone
_WORTH_A_PASS = 0.8


def find_damping(network: nn.Module, run_sample: Callable[[], object]) -> dict[str, Tensor]:
    """A factor for each input channel of the layers that need one, under the name that it is stored by."""
    layers = {
        module: name
        for name, module in network.named_modules()
        if isinstance(module, nn.Linear) and name.startswith("words.transformer.")
    }
    factors = {}

    def measure(layer: nn.Linear, inputs: tuple[Tensor]) -> None:
        largest = inputs[0].abs().flatten(0, -2).amax(dim=0)
        factors[f"{layers[layer]}.weight{DAMPING}"] = (largest.quantile(_ORDINARY) / largest).clamp(max=1)

    hooks = [layer.register_forward_pre_hook(measure) for layer in layers]
    run_sample()
    for hook in hooks:
        hook.remove()
    return {name: factor for name, factor in factors.items() if factor.min() < _WORTH_A_PASS}
