"""The Dask cluster that a flow gives its steps to."""

import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any

import distributed
from dask.base import annotate
from distributed import KilledWorker
from prefect import Task, get_run_logger
from prefect_dask.task_runners import DaskTaskRunner, PrefectDaskFuture

from negfocus.errors import NegfocusError
from negfocus_flows.options import ClusterOptions
from negfocus_flows.runtime.interrupts import plain_interrupts
from negfocus_flows.runtime.local import local_cluster
from negfocus_flows.runtime.placement import Placement
from negfocus_flows.runtime.roster import Errand, Worker, list_workers, scheduler_lost
from negfocus_flows.runtime.stalls import StallWatch
from negfocus_flows.runtime.task_settings import task_settings
from negfocus_storage.registry import ModelRef
from negfocus_tasks.gpus import local_gpus

Future = PrefectDaskFuture[Any]
CONNECT_SECONDS = 15
_POLL_SECONDS = 2


class Cluster:
    def __init__(self, runner: DaskTaskRunner, placement: Placement, stall_minutes: float) -> None:
        self._runner, self._placement, self._stall_minutes = runner, placement, stall_minutes
        self.client = runner.client
        self._address = str(runner.address)
        self._gpu_probe = Errand(self.client, placement.probe_for, placement.heed, priority=2)
        self._errands = [self._gpu_probe]
        self._summons: distributed.Future[bytes] | None = None

    def threads(self) -> int:
        return sum(worker.threads for worker in self._workers())

    def muster(self, needs_gpu: bool) -> None:
        """Wait for a first worker, and find out where the model can run."""
        # An adaptive cluster starts workers only for a task, and keeps one that holds a result.
        self._summons = self.client.submit(bytes, 1, resources={"GPU": 1} if needs_gpu else None, pure=False)

        def is_wanted(worker: Worker) -> bool:
            return worker.has_gpu or not needs_gpu

        if not any(map(is_wanted, self._workers())):
            kind = _kind(needs_gpu)
            notice = f"The Dask cluster at {self._address} has no {kind}. Waiting {self._stall_minutes:g} minutes."
            print(notice, file=sys.stderr, flush=True)
            get_run_logger().info("%s", notice)
        workers = self._await(
            lambda workers: any(map(is_wanted, workers)) and not self._gpu_probe.pending,
            lambda: [*self._gpu_probe.pending.values()] or [self._summons],
            needs_gpu,
        )
        self._placement.settle(workers)

    def vet(self, check: Callable[[str | None], str | None]) -> None:
        """Each worker, also one that joins later, first runs `check`, and the run fails with what that returns.

        It is given the device that the worker will run the model on, if it will.
        """

        def call(worker: Worker) -> Callable[[], str | None]:
            return partial(check, self._placement.device if self._placement.infers(worker) else None)

        def heed(worker: Worker, obstacle: object) -> None:
            if obstacle and obstacle is not KilledWorker:
                raise NegfocusError(f"The worker {worker} cannot take part. {obstacle}")

        self._errands.append(errand := Errand(self.client, call, heed, priority=1))
        errand.follow(self._workers())

    def submit(self, task: Task[..., Any], **parameters: Any) -> Future:
        """Run a CPU step, away from the GPU workers if there are others."""
        with self._preferring(lambda worker: not self._placement.infers(worker)):
            return self._runner.submit(task, parameters)

    def submit_to_model(self, task: Task[..., Any], **parameters: Any) -> Future:
        placement = self._placement
        with ExitStack() as stack:
            if placement.placed:
                stack.enter_context(annotate(resources={"GPU": 1}))
                if any(worker.has_gpu and not placement.infers(worker) for worker in self._workers()):
                    stack.enter_context(self._preferring(placement.infers))
            return self._runner.submit(task, parameters | {"device": placement.device})

    def wait(self, futures: list[Future], meanwhile: Callable[[], None] | None = None) -> int:
        """The position of one that has ended. A step that is followed with `meanwhile` may take as long as it likes."""
        wrapped = [future.wrapped_future for future in futures]
        self._await(lambda _: any(one.done() for one in wrapped), lambda: wrapped, self._placement.placed, meanwhile)
        position = next((i for i, one in enumerate(wrapped) if one.done()), None)
        if position is None:  # its result was lost with its worker just now, and is being computed again
            return self.wait(futures, meanwhile)
        if wrapped[position].cancelled():
            raise scheduler_lost(self._address)
        return position

    def result(self, future: Future, meanwhile: Callable[[], None] | None = None) -> Any:
        self.wait([future], meanwhile)
        error = first_error([future])
        if isinstance(error, KilledWorker):
            raise NegfocusError("A worker died, perhaps for lack of memory. Run again to go on.")
        if error:
            raise error
        return future.result()

    def _workers(self) -> list[Worker]:
        return list_workers(self.client, self._address)

    @contextmanager
    def _preferring(self, suits: Callable[[Worker], bool]) -> Iterator[None]:
        chosen = [worker.address for worker in self._workers() if suits(worker)] if self._placement.placed else []
        with annotate(workers=chosen, allow_other_workers=True) if chosen else ExitStack():
            yield

    def _await(
        self,
        is_over: Callable[[Sequence[Worker]], bool],
        awaited: Callable[[], list[Any]],
        needs_gpu: bool,
        meanwhile: Callable[[], None] | None = None,
    ) -> list[Worker]:
        watch = StallWatch(self.client, 60 * self._stall_minutes, _kind(needs_gpu), may_be_endless=bool(meanwhile))
        while True:
            workers = self._workers()
            for errand in self._errands:
                errand.follow(workers)
            if is_over(workers):
                return workers
            watch.check(workers, any(worker.has_gpu or not needs_gpu for worker in workers))
            with self.client.as_current(), suppress(TimeoutError, CancelledError):
                distributed.wait(awaited(), min(_POLL_SECONDS, watch.interval), "FIRST_COMPLETED")
            if meanwhile:
                meanwhile()


def _kind(needs_gpu: bool) -> str:
    return 'workers with the GPU resource (dask worker --resources "GPU=1")' if needs_gpu else "workers"


@contextmanager
def open_cluster(options: ClusterOptions, model: ModelRef, warn: Callable[[str], None]) -> Iterator[Cluster]:
    """Connect to a scheduler, or else start workers on this machine and stop them afterwards.

    GPUs are tried with `model`, and `warn` is told of each that goes unused.
    """
    with plain_interrupts(), task_settings(), ExitStack() as stack:
        if not (address := options.scheduler):
            gpus, unused = local_gpus(options.device)
            if unused:
                warn(unused)
            address = stack.enter_context(local_cluster(options.workers, gpus))
        try:
            runner = stack.enter_context(DaskTaskRunner(address=address, client_kwargs={"timeout": CONNECT_SECONDS}))
            cluster = Cluster(runner, Placement(options.device, model, warn), options.stall_minutes)
        except (OSError, ValueError) as error:
            raise NegfocusError(f"No Dask scheduler answers at {address} ({error}).") from None
        cluster.muster(needs_gpu=options.device == "cuda")
        yield cluster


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
