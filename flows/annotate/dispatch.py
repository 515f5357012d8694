"""Keeps the cluster busy with shards, commits each as it ends, and hunts down the ones that crash."""

import errno
from collections import deque
from collections.abc import Callable, Iterable

import distributed
from prefect import get_run_logger

from negfocus_flows.runtime.cluster import Cluster, Future, first_error
from negfocus_storage.dataset.ledger import Ledger
from negfocus_storage.dataset.runs import Tally
from negfocus_storage.dataset.shards import LargeFile, Shard
from negfocus_tasks.infer import infer
from negfocus_tasks.job import Job, describe_error
from negfocus_tasks.parse import parse, split
from negfocus_tasks.write import write

Work = Shard | LargeFile
_HALVINGS = 40  # enough to find a few bad files among thousands, and a bound when every task fails


class Dispatcher:
    def __init__(
        self, cluster: Cluster, ledger: Ledger, job: Job, tally: Tally, advance: Callable[[float], None]
    ) -> None:
        self._cluster = cluster
        self._ledger = ledger
        self._job = job
        self._tally = tally
        self._advance = advance
        self._queue: deque[Work] = deque()
        self._turns: dict[str, int] = {}
        self._suspects: deque[Work] = deque()
        self._halvings = 0

    def run(self, work: Iterable[Work]) -> None:
        self._queue += work
        self._turns = {item.files[0].source: turn for turn, item in enumerate(self._queue)}
        # Futures are dropped as soon as a shard ends, or a worker's death would make Dask compute it again.
        flying: list[tuple[Work, list[Future]]] = []
        while self._queue or self._suspects or flying:
            # Dask does not queue tasks that carry resources, so the number in flight is bounded here.
            while self._queue and len(flying) <= 1.5 * sum(self._cluster.workers().values()):
                item = self._queue.popleft()
                flying.append((item, self._submit(item)))
            # A dying worker takes innocent tasks with it. A suspect runs alone, so that only the guilty fail twice.
            if alone := not flying:
                item = self._suspects.popleft()
                flying.append((item, self._submit(item)))
            self._collect(flying.pop(self._cluster.wait([chain[-1] for _, chain in flying])), alone)

    def _turn(self, item: Work) -> tuple[int, float]:
        """A file's parts take its place in the plan, the largest first."""
        return self._turns[item.files[0].source], -item.weight

    def _submit(self, item: Work) -> list[Future]:
        cluster, job = self._cluster, self._job
        if isinstance(item, LargeFile):
            return [cluster.submit(split, large=item, job=job)]
        rows = cluster.submit(parse, shard=item, job=job)
        inferred = cluster.submit_to_model(infer, rows=rows, job=job)
        return [rows, inferred, cluster.submit(write, shard=item, rows=rows, inferred=inferred, job=job)]

    def _collect(self, ended: tuple[Work, list[Future]], alone: bool) -> None:
        item, chain = ended
        if error := first_error(chain):
            self._fail(item, error, alone)
        elif isinstance(item, LargeFile):
            parts = chain[-1].result()
            self._queue = deque(sorted([*parts, *self._queue], key=self._turn))
            self._advance(item.weight - sum(part.weight for part in parts))
        else:
            entry, tally = chain[-1].result()
            if entry.inputs:
                self._ledger.commit(entry)
            if item.spool:
                self._ledger.dataset.remove(item.spool)
            self._tally.add(tally)
            self._advance(item.weight)
        for future in chain:
            future.wrapped_future.release()

    def _fail(self, item: Work, error: BaseException, alone: bool) -> None:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise error
        died = isinstance(error, distributed.KilledWorker)
        reason = "The worker died each time, perhaps for lack of memory." if died else describe_error(error)
        get_run_logger().warning("A shard that starts with %s failed. %s", item.files[0].source, reason)
        if not alone:
            self._suspects.append(item)
        elif isinstance(item, Shard) and (halves := item.halves()) and self._halvings < _HALVINGS:
            self._halvings += 1
            self._suspects.extendleft(halves)
        else:
            self._tally.failures |= dict.fromkeys((file.source for file in item.files), reason)
            self._advance(item.weight)
