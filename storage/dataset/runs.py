"""What a run did: its row in `runs`, and the inputs that it could not annotate."""

import datetime
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.parquet as pq

from negfocus_storage.dataset.layout import FAILED
from negfocus_storage.folder import Folder
from negfocus_storage.inputs import still_exists
from negfocus_storage.parquet import to_parquet
from negfocus_storage.schema import SCHEMAS


@dataclass(slots=True)
class Tally:
    """Counts that add up over shards."""

    counts: Counter[str] = field(default_factory=Counter)  # by column of `runs`
    seconds: dict[str, float] = field(default_factory=dict)  # of workers' time, by step
    rejects: Counter[str] = field(default_factory=Counter)  # by kind
    examples: dict[str, str] = field(default_factory=dict)  # the first reject of each kind
    warnings: Counter[str] = field(default_factory=Counter)
    failures: dict[str, str] = field(default_factory=dict)  # by source: to be tried again by the next run

    def add(self, other: "Tally") -> None:
        self.counts += other.counts
        self.rejects += other.rejects
        self.warnings += other.warnings
        self.examples = other.examples | self.examples
        self.failures |= other.failures
        for step, seconds in other.seconds.items():
            self.seconds[step] = self.seconds.get(step, 0) + seconds


@dataclass(slots=True)
class Run:
    run_id: str
    out: str
    parameters: str
    model_version: str
    started: datetime.datetime = field(default_factory=lambda: datetime.datetime.now(datetime.UTC))
    status: str = "Unfinished"  # which is what stays on record if the run is killed
    error: str | None = None
    seconds: float | None = None
    tally: Tally = field(default_factory=Tally)

    def end(self, status: str, error: str | None = None) -> None:
        self.status, self.error = status, error
        self.seconds = (datetime.datetime.now(datetime.UTC) - self.started).total_seconds()


def save_run(dataset: Folder, run: Run) -> None:
    tally, schema = run.tally, SCHEMAS["runs"]
    row = {name: getattr(run, name, tally.counts[name]) for name in schema.names}
    row |= {f"{step}_seconds": tally.seconds.get(step, 0.0) for step in ("parse", "infer", "write")}
    row |= {"rejects": tally.rejects.total(), "inputs_failed": len(tally.failures)}
    name = f"runs/{run.started:%Y%m%dT%H%M%S}-{run.run_id}.parquet"
    dataset.write(name, to_parquet(pa.Table.from_pylist([row], schema)))


def save_failures(dataset: Folder, run: Run, tried: Collection[str], prune: bool) -> None:
    """List the failed inputs in `rejects`, in place of what was listed for those `tried`."""
    earlier = []
    if existed := dataset.exists(FAILED):
        try:
            earlier = pq.read_table(pa.BufferReader(dataset.read(FAILED))).to_pylist()
        except (pa.ArrowException, OSError):
            earlier = []  # A damaged list loses nothing, since a failed input is tried on every run.
    rows = [row for row in earlier if row["source"] not in tried and row["source"] not in run.tally.failures]
    rows = [row for row in rows if not prune or still_exists(row["source"])]
    rows += [
        {"source": source, "place": "file", "kind": "failed", "reason": reason, "run_id": run.run_id}
        for source, reason in run.tally.failures.items()
    ]
    if rows or existed:
        dataset.write(FAILED, to_parquet(pa.Table.from_pylist(rows, SCHEMAS["rejects"])))
