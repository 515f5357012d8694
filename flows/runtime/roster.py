"""Who a cluster's workers are, and errands that each of them runs once, whenever it joins."""

from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass
from typing import Any

from distributed import Client, Future, KilledWorker

from negfocus.errors import NegfocusError

_ANSWER_SECONDS = 120
_FETCH_SECONDS = 30


@dataclass(frozen=True, slots=True)
class Worker:
    address: str
    name: str  # outlasts a restart, if it was given one
    threads: int
    has_gpu: bool  # the resource, which is only a label
    paused: bool
    memory: int
    memory_limit: int

    def __str__(self) -> str:
        return self.address if self.name == self.address else f"{self.name} ({self.address})"


def list_workers(client: Client, scheduler: str) -> list[Worker]:
    """`Client.scheduler_info` would wait for ever for a frozen scheduler, and give stale news of a dead one."""
    try:
        if client.scheduler is None or client.status != "running":
            raise ConnectionError
        workers = client.sync(client.scheduler.identity, n_workers=-1, callback_timeout=_ANSWER_SECONDS)["workers"]
    except (OSError, RuntimeError):
        raise scheduler_lost(scheduler) from None
    return [
        Worker(
            address,
            str(own["name"]),
            own["nthreads"],
            own["resources"].get("GPU", 0) >= 1,
            own["status"] == "paused",
            own["metrics"].get("memory", 0),
            own["memory_limit"] or 0,
        )
        for address, own in workers.items()
    ]


def scheduler_lost(scheduler: str) -> NegfocusError:
    return NegfocusError(f"The Dask scheduler at {scheduler} no longer answers. Run again when it is back.")


class Errand:
    """It goes ahead of a worker's other tasks, but nothing waits for it: one busy or frozen worker holds up no other.

    `call` gives what a worker is to run, if anything. `heed` is given its result or error, or `KilledWorker` itself.
    """

    def __init__(
        self,
        client: Client,
        call: Callable[[Worker], Callable[[], Any] | None],
        heed: Callable[[Worker, Any], None],
        priority: int,
    ) -> None:
        self._client, self._call, self._heed, self._priority = client, call, heed, priority
        self._sent: set[str] = set()
        self.pending: dict[Worker, Future[Any]] = {}

    def follow(self, workers: Sequence[Worker]) -> None:
        present = {worker.address for worker in workers}
        for worker, future in list(self.pending.items()):
            if worker.address not in present or future.done():
                del self.pending[worker]
                answer = self._answer(future) if worker.address in present else KilledWorker
                future.release()
                self._heed(worker, answer)
        for worker in workers:
            if worker.address not in self._sent and (call := self._call(worker)):
                self._sent.add(worker.address)
                self.pending[worker] = self._client.submit(
                    call, workers=[worker.address], priority=self._priority, pure=False
                )

    def _answer(self, future: Future[Any]) -> Any:
        """If its worker dies just now, no other may run it, and a plain `result` would wait for ever."""
        try:
            return self._client.sync(self._client.gather, future, callback_timeout=_FETCH_SECONDS)
        except (KilledWorker, CancelledError, TimeoutError):
            return KilledWorker
        except Exception as error:
            return error
