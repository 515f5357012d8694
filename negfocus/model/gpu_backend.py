"""The network on CUDA: half precision, few shapes, pinned memory, and two batches under way at once."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from queue import SimpleQueue
from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor

from negfocus.errors import NegfocusError
from negfocus.model.backend import Step
from negfocus.model.network import Network
from negfocus.model.torch_backend import TorchBackend

_WIDTHS, _FEWEST_ROWS = 16, 8
# For each step, the input that is as wide as its outputs.
_WIDTH_OF: dict[Step, int] = {"words": 2, "verbs": 0, "frames": 0, "focus": 3, "context": 3}


class GpuBackend(TorchBackend):
    """Each lane has a stream, so that one's copies and decoding overlap the other's work. It runs on a CPU too."""

    batch_pieces, lanes = 32_768, 2

    def __init__(self, network: Network, device: str) -> None:
        self._device, self._is_cuda = device, device.startswith("cuda")
        if self._is_cuda and not torch.cuda.is_available():
            raise NegfocusError("CUDA was asked for, but torch sees no GPU. Check the driver, or use the CPU.")
        super().__init__(network.to(device, torch.float16 if self._is_cuda else torch.float32))
        self._driver = torch.get_device_module(device)
        self._driver.synchronize(device)  # the lanes' streams would not wait for the weights
        self._launching = threading.Lock()  # torch's choice of attention kernels is shared by all threads
        self._streams: SimpleQueue[Any] = SimpleQueue()
        for _ in range(self.lanes):
            self._streams.put(torch.cuda.Stream(device) if self._is_cuda else torch.cpu.Stream())

    def run(self, step: Step, *inputs: Any) -> list[Any]:
        padded = [self._placed(torch.as_tensor(array)) for array in inputs]
        with self._launching:
            outputs = super().run(step, *padded)
        rows, width = inputs[_WIDTH_OF[step]].shape[:2]
        return [one[:rows, :width] if one.dim() == 3 or len(outputs) == 1 else one[:rows] for one in outputs]

    @contextmanager
    def bounded(self) -> Iterator[None]:
        stream = self._streams.get()
        try:
            with self._driver.stream(stream):
                yield
        except torch.OutOfMemoryError as error:
            raise MemoryError(str(error)) from None
        finally:
            self._streams.put(stream)

    def fetch(self, output: Tensor) -> NDArray[Any]:
        output = output.float() if output.dtype == torch.float16 else output
        pinned = torch.empty(output.shape, dtype=output.dtype, pin_memory=self._is_cuda).copy_(output)
        return pinned.numpy().copy()  # results are kept for long, and pinned memory is scarce

    def _placed(self, tensor: Tensor) -> Tensor:
        """On the device, filled out with zeros to one of a few shapes. CUDA's libraries plan anew for every other."""
        rows, *rest = tensor.shape
        shape = (_rounded_rows(rows), *(width + -width % _WIDTHS for width in rest[:1]), *rest[1:])
        padded = torch.zeros(
            shape, dtype=tensor.dtype, device=tensor.device, pin_memory=self._is_cuda and tensor.is_cpu
        )
        padded[tuple(map(slice, tensor.shape))] = tensor
        return padded.to(self._device, non_blocking=True)


def _rounded_rows(rows: int) -> int:
    """8, 16, 24, 32, 48, 64, 96 and so on."""
    return rows + -rows % max(_FEWEST_ROWS, (1 << rows.bit_length()) // 4)
