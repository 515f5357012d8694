"""`negfocus status`."""

import datetime
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from negfocus.display.controls import json_text, printable
from negfocus.errors import NegfocusError

if TYPE_CHECKING:
    from negfocus_storage.report.nights import Night
    from negfocus_storage.report.status import Status

_COUNTS = ("added", "replaced", "refreshed", "removed", "documents", "negations", "rejects")
_LISTED = 5


def status(
    dataset: Annotated[str, typer.Argument(metavar="DIR", help="The dataset: a folder or an fsspec URL.")],
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object, for a monitor.")] = False,
    max_age: Annotated[
        float | None,
        typer.Option(min=0, max=1e6, metavar="HOURS", help="How old the last good run may be. Default: the usual."),
    ] = None,
    verify: Annotated[bool, typer.Option("--verify", help="Check every file's checksum too.")] = False,
) -> None:
    """Say how the last runs went and whether the dataset is whole. Exits with 1 if it needs attention."""
    from negfocus_storage.report.status import read_status
    from negfocus_storage.urls import public_name, scrub

    try:
        found = read_status(dataset, None if max_age is None else datetime.timedelta(hours=max_age), verify)
    except NegfocusError as error:
        if as_json:
            print(json_text({"dataset": public_name(dataset), "ok": False, "problems": [scrub(str(error))]}))
        raise
    print(json_text(_as_json(found)) if as_json else "\n".join(map(printable, _lines(found))))
    if found.problems:
        raise typer.Exit(1)


def _lines(found: "Status") -> list[str]:
    from negfocus_storage.report.status import hours

    health, good, rejected = found.health, found.last_good_run, sum(kind.count for kind in found.rejects)
    rows = [("Dataset", f"{found.dataset}: {health.articles:,} articles, {'' if health.is_whole else 'NOT '}whole")]
    if found.running:
        rows.append(("Running", f"for {hours(found.now - found.running.started)}: {_work(found.running)} so far"))
    if good:
        rows.append(("Last good run", f"{good.started:%Y-%m-%d %H:%M} UTC, ended {hours(found.now - good.ended)} ago"))
        rows.append(("It added", _work(good)))
    else:
        rows.append(("Last good run", "none"))
    rows.append(("Rejected", f"{rejected:,} records" if rejected else "nothing"))
    for one in found.rejects[:_LISTED]:
        place = ", ".join(filter(None, [one.source, one.place]))
        rows.append(("", f"{one.count:,} {one.kind}, such as {place}: {one.reason}"))
    outdated = sum(health.outdated.values())
    rows.append(("Out of date", f"{outdated:,} articles, which --refresh redoes" if outdated else "nothing"))
    rows += [("Attention", problem) for problem in found.problems]
    return [f"{name:<15}{value}" for name, value in rows]


def _work(night: "Night") -> str:
    others = {name: count for name in ("replaced", "refreshed", "removed") if (count := getattr(night, name))}
    added = f"{night.documents if night.added is None else night.added:,} articles"
    return ", ".join([added, *(f"{name} {count:,}" for name, count in others.items())]) + (
        f" ({night.negations:,} negations)"
    )


def _as_json(found: "Status") -> dict[str, Any]:
    def run(night: "Night | None") -> dict[str, Any] | None:
        if night is None:
            return None
        return {
            **{name: getattr(night, name) for name in ("run_id", "status", "error", "seconds", *_COUNTS)},
            "started": night.started.isoformat(),
        }

    health, good = found.health, found.last_good_run
    return {
        "dataset": found.dataset,
        "ok": not found.problems,
        "problems": found.problems,
        "whole": health.is_whole,
        "articles": health.articles,
        "outdated": sum(health.outdated.values()),
        "age_seconds": good and round((found.now - good.ended).total_seconds()),
        "running": run(found.running),
        "last_run": run(found.last_run),
        "last_good_run": run(good),
        "rejects": list(map(asdict, found.rejects)),
    }
