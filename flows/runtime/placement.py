"""Which workers run the model, and on what."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from distributed import KilledWorker

from negfocus.errors import NegfocusError
from negfocus_flows.options import Device
from negfocus_flows.runtime.roster import Worker
from negfocus_storage.registry import ModelRef
from negfocus_tasks.workers import GpuFault, probe_gpu


class Placement:
    """Settled by the workers that are there at the start. A GPU that comes later is tried in the same way."""

    def __init__(self, asked: Device, model: ModelRef, warn: Callable[[str], None]) -> None:
        self._asked, self._model, self._warn = asked, model, warn
        self.device = "cpu"  # what inference runs on
        self.placed = False  # whether it goes to the workers with the GPU resource
        self._settled = False
        self._faults: dict[str, GpuFault] = {}  # by name, so that a card which kills its worker is tried only once

    def probe_for(self, worker: Worker) -> Callable[[], GpuFault | None] | None:
        wanted = self.device == "cuda" if self._settled else self._asked != "cpu"
        return partial(probe_gpu, self._model) if wanted and self._may_have_gpu(worker) else None

    def heed(self, worker: Worker, answer: Any) -> None:
        if answer is None:
            return
        if not isinstance(answer, GpuFault):
            answer = GpuFault("it died while trying the GPU" if answer is KilledWorker else f"it failed ({answer})")
        problem = f"The worker {worker} has the GPU resource, but {answer.reason}."
        if self._asked == "cuda":
            raise NegfocusError(f"{problem} Mend it, or use --device auto or cpu.")
        self._faults[worker.name] = answer
        self._warn(f"{problem} The run went on without that GPU.")

    def settle(self, workers: Sequence[Worker]) -> None:
        """Where a GPU is there but unusable, every CPU shares the work. A bare label still gets it, as it asks."""
        labelled = [worker for worker in workers if worker.has_gpu and self._asked != "cpu"]
        if any(map(self._may_have_gpu, labelled)):
            self.device, self.placed = "cuda", True
        else:
            self.placed = bool(labelled) and not any(fault.has_driver for fault in self._faults.values())
        self._settled = True

    def infers(self, worker: Worker) -> bool:
        return self._may_have_gpu(worker) if self.device == "cuda" else worker.has_gpu or not self.placed

    def _may_have_gpu(self, worker: Worker) -> bool:
        return worker.has_gpu and worker.name not in self._faults
