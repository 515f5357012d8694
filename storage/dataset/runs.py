"""What a run did: its row in `runs`."""

import datetime
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Any

from pydantic import BaseModel

from negfocus_storage.dataset.article import Versions
from negfocus_storage.readers.records import encodable
from negfocus_storage.schema import SCHEMAS
from negfocus_storage.urls import public_name

_MOST_LISTED = 100  # Prefect refuses parameters of over 512 KB, which a shell's glob can make


@dataclass(slots=True)
class Tally:
    """Counts that add up over shards."""

    counts: Counter[str] = field(default_factory=Counter)  # by column of `runs`, and a few more for the summary
    seconds: dict[str, float] = field(default_factory=dict)  # of workers' time, by step
    rejects: Counter[str] = field(default_factory=Counter)  # by kind
    examples: dict[str, str] = field(default_factory=dict)  # the first reject of each kind
    warnings: Counter[str] = field(default_factory=Counter)
    failures: dict[str, str] = field(default_factory=dict)  # by source: to be tried again by the next run
    removed: Counter[str] = field(default_factory=Counter)  # pruned articles, by source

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
    versions: Versions | None = None
    command: str = "annotate"
    started: datetime.datetime = field(default_factory=lambda: datetime.datetime.now(datetime.UTC))
    status: str = "Unfinished"  # which is what stays on record if the run is killed
    error: str | None = None
    seconds: float | None = None
    tally: Tally = field(default_factory=Tally)
    version: str = field(default_factory=lambda: version("negfocus"))

    def end(self, status: str, error: str | None = None) -> None:
        self.status, self.error = status, error and encodable(error)
        self.seconds = (datetime.datetime.now(datetime.UTC) - self.started).total_seconds()

    def to_row(self) -> dict[str, Any]:
        tally, counts = self.tally, self.tally.counts
        row = {name: getattr(self, name, counts[name]) for name in SCHEMAS["runs"].names}
        row |= {name: getattr(self.versions, name, None) for name in ("model_version", "stages")}
        row |= {f"{step}_seconds": tally.seconds.get(step, 0.0) for step in ("parse", "infer", "write")}
        return row | {"rejects": tally.rejects.total(), "inputs_failed": len(tally.failures)}


def public_parameters(value: Any, most: int | None = _MOST_LISTED) -> Any:
    """A run's parameters as they may be stored: no URL has its secrets, and a long list is cut."""
    match value:
        case str():
            return encodable(public_name(value))
        case BaseModel():
            return public_parameters(value.model_dump(), most)
        case Mapping():
            return {public_parameters(name): public_parameters(item, most) for name, item in value.items()}
        case list() | tuple():
            rest = [f"and {len(value) - most:,} more"] if most and len(value) > most else []
            return [public_parameters(item, most) for item in value[:most]] + rest
        case _:
            return value
