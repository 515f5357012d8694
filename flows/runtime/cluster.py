"""The Dask cluster, and which of its workers gets which step."""

import logging
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, Literal

import dask
from dask.base import annotate
from dask.system import CPU_COUNT
from distributed import KilledWorker, Nanny, Scheduler, SpecCluster, wait
from distributed.system import MEMORY_LIMIT
from prefect import Task
from prefect_dask.task_runners import DaskTaskRunner, PrefectDaskFuture

from negfocus.errors import NegfocusError
from negfocus_flows.runtime.interrupts import plain_interrupts
from negfocus_tasks.workers import count_gpus, local_gpus

Device = Literal["auto", "cpu", "cuda"]
Future = PrefectDaskFuture[Any]
WORKER_BYTES = 1_500_000_000
_JOIN_SECONDS = 20  # for an existing cluster's first workers
_ABSENCE_SECONDS = 120  # for workers to come back


class Cluster:
    def __init__(self, runner: DaskTaskRunner) -> None:
        self._runner = runner
        self.client = runner.client
        self.device = "cpu"  # what inference runs on
        self.placed = False  # whether it goes to the workers with the GPU resource

    def workers(self, gpu: bool | None = None) -> dict[str, int]:
        """Each worker's threads, by its address: all, or those with or without the GPU resource."""
        workers = self.client.scheduler_info(n_workers=-1)["workers"]
        return {
            address: worker["nthreads"]
            for address, worker in workers.items()
            if gpu in (None, worker["resources"].get("GPU", 0) >= 1)
        }

    def submit(self, task: Task[..., Any], **parameters: Any) -> Future:
        """Run a CPU step, away from the GPU workers if there are others."""
        others = list(self.workers(gpu=False)) if self.placed else []
        with annotate(workers=others, allow_other_workers=True) if others else ExitStack():
            return self._runner.submit(task, parameters)

    def submit_to_model(self, task: Task[..., Any], **parameters: Any) -> Future:
        with annotate(resources={"GPU": 1}) if self.placed else ExitStack():
            return self._runner.submit(task, parameters | {"device": self.device})

    def wait(self, futures: list[Future], meanwhile: Callable[[], None] = lambda: None) -> int:
        """The position of one that has ended. Dask alone would wait for ever for a worker that can take it."""
        staffed_at = time.monotonic()
        while not (ended := [i for i, future in enumerate(futures) if future.wrapped_future.done()]):
            if self.workers(gpu=self.placed or None):
                staffed_at = time.monotonic()
            elif time.monotonic() - staffed_at > _ABSENCE_SECONDS:
                kind = "GPU workers" if self.placed else "workers"
                raise NegfocusError(f"The Dask cluster has had no {kind} for {_ABSENCE_SECONDS} s.")
            with self.client.as_current(), suppress(TimeoutError):
                wait([future.wrapped_future for future in futures], 2, "FIRST_COMPLETED")
            meanwhile()
        return ended[0]

    def result(self, future: Future, meanwhile: Callable[[], None] = lambda: None) -> Any:
        self.wait([future], meanwhile)
        error = first_error([future])
        if isinstance(error, KilledWorker):
            raise NegfocusError("A worker died, perhaps for lack of memory. Run again to go on.")
        if error:
            raise error
        return future.result()


@contextmanager
def open_cluster(scheduler: str | None, workers: int | None, device: Device) -> Iterator[Cluster]:
    """Connect to a scheduler, or else start workers on this machine and stop them afterwards."""
    with plain_interrupts(), ExitStack() as stack:
        address = scheduler or stack.enter_context(_local(workers, local_gpus(device)))
        try:
            cluster = Cluster(stack.enter_context(DaskTaskRunner(address=address, client_kwargs={"timeout": 15})))
        except (OSError, ValueError) as error:
            raise NegfocusError(f"No Dask scheduler answers at {address} ({error}).") from None
        _place(cluster, address, device)
        yield cluster


def worker_specs(cpus: int, gpus: list[str]) -> dict[str, dict[str, Any]]:
    """A resource is only a label, so each GPU worker is also pinned to its card."""
    common = {"nthreads": 1, "host": "127.0.0.1", "memory_limit": 0, "dashboard_address": "127.0.0.1:0"}
    own: dict[str, dict[str, Any]] = {f"cpu-{i}": {"env": {"CUDA_VISIBLE_DEVICES": ""}} for i in range(cpus)}
    own |= {f"gpu-{gpu}": {"env": {"CUDA_VISIBLE_DEVICES": gpu}, "resources": {"GPU": 1}} for gpu in gpus}
    return {name: {"cls": Nanny, "options": common | options} for name, options in own.items()}


@contextmanager
def _local(workers: int | None, gpus: list[str]) -> Iterator[str]:
    cpus = workers or max(1, min(CPU_COUNT - len(gpus), MEMORY_LIMIT // WORKER_BYTES))
    scheduler = {"host": "127.0.0.1", "port": 0, "dashboard": False, "dashboard_address": "127.0.0.1:0"}
    settings = {
        "temporary-directory": tempfile.gettempdir(),
        "distributed.scheduler.allowed-failures": 0,  # the flow retries, and finds the input at fault
        "distributed.worker.preload": ["negfocus_flows.runtime.worker_setup"],
        # Nobody watches this cluster's dashboard, and its monitors would take time from the work.
        "distributed.worker.profile.enabled": False,
        "distributed.admin.tick.interval": "500ms",
        "distributed.admin.system-monitor.interval": "5s",
        # Dask's own setting makes glibc map every tensor afresh, and page faults then take a quarter of the time.
        "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": 256 << 20,
        "distributed.nanny.pre-spawn-environ.MALLOC_MMAP_THRESHOLD_": 32 << 20,
        "distributed.nanny.pre-spawn-environ.MALLOC_TOP_PAD_": 64 << 20,
    }
    with (
        dask.config.set(settings),
        SpecCluster(
            worker_specs(cpus, gpus), {"cls": Scheduler, "options": scheduler}, silence_logs=logging.CRITICAL
        ) as cluster,
    ):
        yield cluster.scheduler_address


def _place(cluster: Cluster, address: str, device: Device) -> None:
    deadline = time.monotonic() + _JOIN_SECONDS
    while not cluster.workers(gpu=device == "cuda" or None):
        if time.monotonic() > deadline:
            wanted = 'with the GPU resource (dask worker --resources "GPU=1")' if device == "cuda" else "at all"
            raise NegfocusError(f"The Dask cluster at {address} has no workers {wanted}.")
        time.sleep(0.5)
    if device != "cpu" and (labelled := list(cluster.workers(gpu=True))):
        blind = [worker for worker, gpus in cluster.client.run(count_gpus, workers=labelled).items() if not gpus]
        if blind and device == "cuda":
            raise NegfocusError(f"The worker {blind[0]} has the GPU resource, but torch sees no GPU there.")
        cluster.placed, cluster.device = True, "cpu" if blind else "cuda"


def first_error(chain: list[Future]) -> BaseException | None:
    """Why a chain of tasks, each fed by the one before, failed. Read from the end, so no data is ever fetched."""
    for future in reversed(chain):
        if error := future.wrapped_future.exception():  # a dead worker, which Prefect never hears of
            return error  # type: ignore[no-any-return]
        state = future.wrapped_future.result()
        if state.is_completed():
            return None
        if not state.is_pending():
            result = state.result(raise_on_failure=False)
            return result if isinstance(result, BaseException) else RuntimeError(state.message)
    return RuntimeError("the task never started")
