"""A dataset's state in a few facts, found without changing it. It may be asked while a run is writing."""

import datetime
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from negfocus.errors import NegfocusError
from negfocus_storage.dataset.article import Versions
from negfocus_storage.dataset.health import Health, check_dataset
from negfocus_storage.dataset.layout import LOCK, existing, list_files, table_of
from negfocus_storage.dataset.ledger import Ledger
from negfocus_storage.folder import explained
from negfocus_storage.lock import is_held
from negfocus_storage.registry import Registry
from negfocus_storage.report.nights import Night, many_rejects, read_nights, usual_age
from negfocus_storage.urls import scrub


@dataclass(slots=True)
class Rejected:
    """The rejects of one kind, and one of them."""

    kind: str
    count: int
    source: str
    place: str | None
    reason: str


@dataclass(frozen=True, slots=True)
class Status:
    dataset: str
    now: datetime.datetime
    running: Night | None
    last_run: Night | None  # of those that have ended
    last_good_run: Night | None
    rejects: list[Rejected]
    health: Health
    problems: list[str]  # what needs someone's attention


def read_status(out: str, max_age: datetime.timedelta | None = None, verify: bool = False) -> Status:
    dataset, now = existing(out), datetime.datetime.now(datetime.UTC)
    with explained(f"read {out}"):
        ledger, was_held = Ledger(dataset), is_held(dataset, LOCK)
        nights = read_nights(ledger)
        writing = was_held or is_held(dataset, LOCK)  # a run may have ended or begun meanwhile
        rejects = _rejects(ledger)
    health = check_dataset(out, _current_versions(nights[-1] if nights else None), verify)
    running = nights.pop() if writing and nights and nights[-1].status == "Unfinished" else None
    good = next((night for night in reversed(nights) if night.status == "Completed"), None)
    problems = _troubles(nights) if nights or running else ["No run is on record."]
    limit = usual_age(nights) if max_age is None else max_age
    if good and limit is not None and now - good.ended > limit:
        problems.append(
            f"The last good run was {hours(now - good.ended)} ago, and one is due every {hours(limit)} at the latest."
        )
    problems += _damage(health)
    return Status(dataset.url, now, running, nights[-1] if nights else None, good, rejects, health, problems)


def hours(span: datetime.timedelta) -> str:
    minutes = max(0.0, span.total_seconds() / 60)
    return f"{minutes:.0f} min" if minutes < 100 else f"{minutes / 60:,.0f} h"


def _troubles(nights: Sequence[Night]) -> list[str]:
    if not nights:
        return []
    *earlier, last = nights
    run = f"The run of {last.started:%Y-%m-%d %H:%M} UTC"
    if last.status == "Completed":
        return [f"{run} completed. {many}"] if (many := many_rejects(last, earlier)) else []
    if last.status == "Failed":
        return [scrub(f"{run} failed. {last.error}")]
    return [f"{run} was {'killed' if last.status == 'Unfinished' else 'interrupted'}. The next run finishes its work."]


def _damage(health: Health) -> list[str]:
    problems = list(health.unreadable)
    if health.differing:
        problems.append(
            f"{len(health.differing):,} files are missing or not as recorded, such as {health.differing[0]}. "
            "The next run mends the record."
        )
    if health.damaged:
        problems.append(f"{health.damaged:,} articles have lost rows. Annotate their inputs again.")
    return problems


def _current_versions(last: Night | None) -> Versions:
    """What the last run's command would write today. A model that it named, or that is out of reach, stays."""
    parameters = json.loads(last.parameters or "{}") if last else {}
    model = last.model_version if last else None
    if not (model and (parameters.get("model") or parameters.get("srl_model"))):
        with suppress(NegfocusError):
            model = Registry(parameters.get("registry")).choose().version
    return Versions.current(model or "", parameters.get("cues", "all"))


def _rejects(ledger: Ledger) -> list[Rejected]:
    """The commonest kind first."""
    kinds: dict[str, Rejected] = {}
    for name in (name for name in list_files(ledger.dataset) if table_of(name) == "rejects"):
        with suppress(FileNotFoundError, NegfocusError):  # emptied just now, or damaged, which the ledger shows
            rows = ledger.read(name, ["kind", "source", "place", "reason"])
            for group in rows["kind"].value_counts().to_pylist():
                one = rows.slice(rows["kind"].index(group["values"]).as_py(), 1).to_pylist()[0]
                example = Rejected(one["kind"], 0, scrub(one["source"]), one["place"], scrub(one["reason"]))
                kinds.setdefault(one["kind"], example).count += group["counts"]
    return sorted(kinds.values(), key=lambda rejected: -rejected.count)
