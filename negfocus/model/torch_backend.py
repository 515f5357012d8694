"""The network under torch: the plain float reference for the tuned paths."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from numpy.typing import NDArray
from transformers import AutoConfig, AutoModel

from negfocus.model.backend import Step
from negfocus.model.config import Config
from negfocus.model.inputs import Floats
from negfocus.model.network import Network


def build_network(
    encoder: Mapping[str, Any], config: Config, weights: Mapping[str, Floats], dropout: float = 0.0
) -> Network:
    network = Network(AutoModel.from_config(AutoConfig.for_model(**encoder)), config, dropout)
    network.load_state_dict({name: torch.from_numpy(value) for name, value in weights.items()})
    return network.eval()


class TorchBackend:
    batch_pieces, lanes = 1024, 1

    def __init__(self, network: Network) -> None:
        self._network = network

    @torch.inference_mode()
    def run(self, step: Step, *inputs: Any) -> list[Any]:
        outputs = getattr(self._network, step)(*map(torch.as_tensor, inputs))
        return list(outputs) if isinstance(outputs, tuple) else [outputs]

    def bounded(self) -> AbstractContextManager[None]:
        return nullcontext()

    def fetch(self, output: torch.Tensor) -> NDArray[Any]:
        return output.numpy()
