"""The network under torch: half precision on CUDA, and the plain float reference on a CPU."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import torch
from numpy.typing import NDArray
from transformers import AutoConfig, AutoModel

from negfocus.errors import NegfocusError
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
    def __init__(self, network: Network, device: str) -> None:
        on_gpu = device.startswith("cuda")
        if on_gpu and not torch.cuda.is_available():
            raise NegfocusError("CUDA was asked for, but torch sees no GPU. Check the driver, or use the CPU.")
        self._network = network.to(device, torch.float16 if on_gpu else torch.float32)
        self._device = device
        self.batch_pieces = 32_768 if on_gpu else 1024

    @torch.inference_mode()
    def run(self, step: Step, *inputs: Any) -> list[Any]:
        outputs = getattr(self._network, step)(*(torch.as_tensor(array, device=self._device) for array in inputs))
        return list(outputs) if isinstance(outputs, tuple) else [outputs]

    @contextmanager
    def bounded(self) -> Iterator[None]:
        try:
            yield
        except torch.OutOfMemoryError as error:
            raise MemoryError(str(error)) from None

    def fetch(self, output: torch.Tensor) -> NDArray[Any]:
        return (output.float() if output.dtype == torch.float16 else output).cpu().numpy()
