"""What the `runs` table says of a dataset's nights, each beside those before it."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import pairwise
from statistics import median
from typing import Any, Self

from negfocus_storage.dataset.ledger import Ledger

_COMPARED = 14  # runs
_FEWEST_REJECTS = 5  # any fewer make no trend
_HOUR = datetime.timedelta(hours=1)


@dataclass(frozen=True, slots=True)
class Night:
    """A run of `annotate`. A count that format 1 did not record is None."""

    run_id: str
    status: str
    error: str | None
    started: datetime.datetime
    seconds: float | None
    parameters: str
    model_version: str | None
    inputs: int
    inputs_skipped: int
    documents: int
    negations: int
    rejects: int
    added: int | None
    replaced: int | None
    refreshed: int | None
    removed: int | None
    known: int | None

    @classmethod
    def of(cls, row: dict[str, Any]) -> Self:
        return cls(*(row.get(field.name) for field in fields(cls)))  # type: ignore[arg-type]

    @property
    def ended(self) -> datetime.datetime:
        return self.started + datetime.timedelta(seconds=self.seconds or 0)

    @property
    def records(self) -> int:
        return (self.documents or 0) + (self.known or 0) + (self.rejects or 0)


def read_nights(ledger: Ledger) -> list[Night]:
    """The oldest first."""
    names = [name for name in ledger.dataset.files("runs") if name.endswith(".parquet") and name[0] not in "._"]
    rows = {row["run_id"]: row for name in names for row in ledger.read(f"runs/{name}").to_pylist()}
    nights = [Night.of(row) for row in rows.values() if row.get("command") in (None, "annotate")]
    return sorted(nights, key=lambda night: night.started)


def nothing_new(night: Night) -> str | None:
    if night.documents:
        return None
    return f"It found no new article in {night.inputs:,} inputs, of which {night.inputs_skipped:,} had not changed."


def many_rejects(night: Night, earlier: Sequence[Night]) -> str | None:
    """Far more is three times the usual share, or halfway from it to all, and at least five points above it."""
    shares = [one.rejects / one.records for one in earlier if one.status == "Completed" and one.records][-_COMPARED:]
    usual = median(shares) if shares else None
    most = 0.5 if usual is None else usual + max(0.05, min(2 * usual, (1 - usual) / 2))
    if night.rejects < _FEWEST_REJECTS or night.rejects <= most * night.records:
        return None
    share = f"It rejected {night.rejects:,} of {night.records:,} records ({night.rejects / night.records:.0%})"
    return f"{share}." if usual is None else f"{share}, where {usual:.0%} is usual."


def usual_age(nights: Sequence[Night]) -> datetime.timedelta | None:
    """How old the last good run can get while runs come as they lately did. None if they show no schedule."""
    gaps = [later.started - one.started for one, later in pairwise(nights)]
    gaps = sorted([gap for gap in gaps if gap >= _HOUR / 2][-_COMPARED:])  # without the repeats that people make
    if len(gaps) < 3:
        return None
    # The second longest allows for weekends, but not for one outage.
    longest_run = max(night.ended - night.started for night in nights[-_COMPARED:])
    return 1.25 * gaps[-2 if len(gaps) > 9 else -1] + longest_run + _HOUR
