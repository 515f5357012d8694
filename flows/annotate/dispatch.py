"""Keeps the cluster busy with shards, hands each result to the intake, and hunts down the ones that crash."""

import errno
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import distributed
from prefect import get_run_logger

from negfocus_flows.runtime.cluster import Cluster, Future, first_error
from negfocus_storage.dataset.batch import Batch
from negfocus_storage.dataset.intake import Intake, fills_a_wave
from negfocus_storage.dataset.shards import LargeFile, Shard
from negfocus_storage.dataset.survey import Survey
from negfocus_storage.inputs import describe_error
from negfocus_tasks.infer import infer
from negfocus_tasks.job import Job
from negfocus_tasks.parse import arrays, parse
from negfocus_tasks.read import read, split
from negfocus_tasks.write import write

_HALVINGS = 40  # enough to find a few bad files or articles among thousands, and a bound when every task fails


@dataclass(eq=False, slots=True)
class _Reading:
    work: Shard | LargeFile
    started: bool = False
    survey: Survey | None = None


Work = _Reading | Batch


class Dispatcher:
    """Shards are read in any order and admitted in the inputs' order, so the workers' pace decides nothing."""

    def __init__(self, cluster: Cluster, intake: Intake, job: Job, advance: Callable[[float], None]) -> None:
        self._cluster = cluster
        self._intake = intake
        self._job = job
        self._advance = advance
        self._line: list[_Reading] = []  # not yet admitted
        self._batches: deque[Batch] = deque()
        self._suspects: deque[Work] = deque()
        self._halvings = 0

    def run(self, work: Iterable[Shard | LargeFile]) -> None:
        self._line = list(map(_Reading, work))
        # Futures are dropped as soon as a shard ends, or a worker's death would make Dask compute it again.
        flying: list[tuple[Work, list[Future]]] = []
        while self._line or self._batches or self._suspects or flying:
            # Dask does not queue tasks that carry resources, so the number in flight is bounded here.
            slots = 1.5 * self._cluster.threads()
            while len(self._batches) <= slots and (wave := self._take_wave()):
                self._admit(wave)
            while len(flying) <= slots and (item := self._next()):
                flying.append((item, self._submit(item)))
            # A dying worker takes innocent tasks with it. A suspect runs alone, so that only the guilty fail twice.
            if alone := bool(self._suspects and not flying):
                item = self._suspects.popleft()
                flying.append((item, self._submit(item)))
            if flying:
                self._collect(flying.pop(self._cluster.wait([chain[-1] for _, chain in flying])), alone)

    def _next(self) -> Work | None:
        """Reading keeps one wave ahead of the model."""
        surveys: list[Survey] = []
        for reading in self._line:
            if not reading.started:
                reading.started = True
                return reading
            if reading.survey and fills_a_wave(surveys := [*surveys, reading.survey]):
                break
        return self._batches.popleft() if self._batches else None

    def _take_wave(self) -> list[Survey]:
        wave: list[Survey] = []
        for reading in self._line:
            if not reading.survey:
                return []
            if fills_a_wave(wave := [*wave, reading.survey]):
                break
        del self._line[: len(wave)]
        return wave

    def _admit(self, wave: list[Survey]) -> None:
        batches = self._intake.admit(wave)
        self._batches += sorted(batches, key=lambda batch: -batch.weight)  # so that the workers finish together
        self._advance(sum(survey.weight for survey in wave) - sum(batch.weight for batch in batches))

    def _submit(self, item: Work) -> list[Future]:
        cluster, job = self._cluster, self._job
        if isinstance(item, _Reading):
            return [cluster.submit(split if isinstance(item.work, LargeFile) else read, work=item.work, job=job)]
        parsed = cluster.submit(parse, batch=item, job=job)
        encoded = cluster.submit(arrays, parsed=parsed)
        inferred = cluster.submit_to_model(infer, arrays=encoded, job=job)
        written = cluster.submit(write, batch=item, parsed=parsed, inferred=inferred, job=job)
        return [parsed, encoded, inferred, written]

    def _collect(self, ended: tuple[Work, list[Future]], alone: bool) -> None:
        item, chain = ended
        if error := first_error(chain):
            self._fail(item, error, alone)
        elif isinstance(item, Batch):
            self._intake.commit(item, chain[-1].result())
            self._advance(item.weight)
        elif isinstance(result := chain[-1].result(), Survey):
            item.survey = result
            if isinstance(item.work, Shard) and item.work.spool:
                self._intake.store.dataset.remove(item.work.spool)
        else:
            self._divide(item, list(map(_Reading, result)))
        for future in chain:
            future.wrapped_future.release()

    def _divide(self, reading: _Reading, parts: list[_Reading]) -> None:
        place = self._line.index(reading)
        self._line[place : place + 1] = parts

    def _fail(self, item: Work, error: BaseException, alone: bool) -> None:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise error
        died = isinstance(error, distributed.KilledWorker)
        reason = "The worker died each time, perhaps for lack of memory." if died else describe_error(error)
        first = next(iter(item.articles.values())) if isinstance(item, Batch) else item.work.files[0]
        get_run_logger().warning("A shard that starts with %s failed. %s", first.source, reason)
        if not alone:
            self._suspects.append(item)
        elif self._halvings < _HALVINGS and (halves := self._halves(item)):
            self._halvings += 1
            self._suspects.extendleft(halves)
        elif isinstance(item, Batch):
            self._intake.fail(item, reason)
            self._advance(item.weight)
        else:
            item.survey = Survey.of_failure(item.work, reason)

    def _halves(self, item: Work) -> list[Work]:
        if isinstance(item, Batch):
            return list(item.halves())
        if halves := [_Reading(half, True) for half in (item.work.halves() if isinstance(item.work, Shard) else ())]:
            self._divide(item, halves)
        return list(halves)
