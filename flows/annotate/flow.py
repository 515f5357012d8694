"""inputs → plan → parse → infer → write → commit."""

import json
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Annotated

from prefect import flow, get_run_logger
from prefect.runtime import flow_run
from prefect.settings import get_current_settings
from pydantic import Field

from negfocus.errors import NegfocusError
from negfocus_flows.annotate.dispatch import Dispatcher
from negfocus_flows.annotate.plan import find_deleted, find_pending, preview
from negfocus_flows.annotate.summary import summarise
from negfocus_flows.runtime.cluster import Cluster, Device, open_cluster
from negfocus_flows.runtime.orphans import end_with_server
from negfocus_flows.runtime.progress import publish_summary, showing_progress
from negfocus_storage.dataset.history import Entry, Pending
from negfocus_storage.dataset.layout import prepare
from negfocus_storage.dataset.ledger import Ledger, open_ledger
from negfocus_storage.dataset.runs import Run, save_failures, save_run
from negfocus_storage.dataset.shards import MOST_LIMIT, Shard, plan_shards
from negfocus_storage.dataset.taper import Taper
from negfocus_storage.inputs import InputFile, list_inputs
from negfocus_storage.readers.records import ReadOptions, encodable
from negfocus_storage.registry import Registry, SrlName
from negfocus_tasks.job import Job, describe_error
from negfocus_tasks.workers import find_obstacle, preload
from negfocus_tasks.write import trim


@flow(name="annotate-corpus", persist_result=False)
def annotate_corpus(
    inputs: list[str] | str,
    out: str,
    *,
    model: str | None = None,
    registry: str | None = None,
    srl: SrlName = "builtin",
    srl_model: str | None = None,
    refresh: bool = False,
    prune: bool = False,
    verify: bool = False,
    strict: bool = False,
    limit: Annotated[int, Field(gt=0, le=MOST_LIMIT)] | None = None,
    dry_run: bool = False,
    scheduler: str | None = None,
    workers: Annotated[int, Field(gt=0)] | None = None,
    device: Device = "auto",
    shard_mb: Annotated[float, Field(gt=0)] | None = None,
    reading: ReadOptions | None = None,
) -> str:
    """Annotate the new and changed inputs into the Parquet dataset at `out`, and return a summary.

    The parameters are the options of `negfocus annotate`.
    """
    end_with_server()
    inputs, reading = [inputs] if isinstance(inputs, str) else inputs, reading or ReadOptions()
    chosen = Registry(registry).choose(model).with_roles(srl, srl_model)
    refresh_to = chosen.version if refresh else None
    if dry_run:
        publish_summary("annotating-summary", text := preview(inputs, out, reading, refresh_to, prune))
        return text

    dataset = prepare(out)
    job = Job(str(flow_run.id), dataset.url, chosen, reading)
    run = Run(job.run_id, dataset.url, json.dumps(flow_run.parameters, default=dict), chosen.version)
    with open_ledger(dataset, verify) as ledger:
        save_run(dataset, run)
        try:
            files = list_inputs(inputs, out)
            pending = find_pending(files, ledger.history, reading, refresh_to)
            deleted = find_deleted(files, ledger.history) if prune else set()
            run.tally.counts.update(inputs=len(files), inputs_skipped=len(files) - len(pending), pruned=len(deleted))
            pending, trimmed = _nameable(pending, run), []
            if pending or ledger.trims(deleted):
                with open_cluster(scheduler, workers, device) as cluster:
                    if scheduler:
                        _check_workers(cluster, job, run)
                    if chosen.roles and pending:
                        _start_allennlp(cluster, job)
                    _annotate(pending, cluster, ledger, job, run, limit, shard_mb)
                    trimmed = _trim(deleted, cluster, ledger, job)
            ledger.settle(trimmed, deleted)
            save_failures(dataset, run, {file.source for file in files}, prune)
            problem = _judge(run, files, ledger, strict)
            run.end("Failed" if problem else "Completed", problem)
        except BaseException as error:
            run.end("Failed" if isinstance(error, Exception) else "Interrupted", encodable(describe_error(error)))
            with suppress(Exception):  # such as a full disk: the first error is the one to report
                ledger.sweep()
                save_run(dataset, run)
                publish_summary("annotating-summary", f"{summarise(run)}\n\n{run.error}")
            raise
        save_run(dataset, run)
    summary = summarise(run)
    publish_summary("annotating-summary", f"{summary}\n\n{problem or ''}")
    get_run_logger().info("%s", summary)
    if problem:
        raise NegfocusError(f"{problem}\n\n{summary}")
    return summary


def _nameable(pending: Sequence[Pending], run: Run) -> list[Pending]:
    """A name that is not valid Unicode cannot be stored as a `source`."""
    for name in (item.file.source for item in pending if encodable(item.file.source) != item.file.source):
        run.tally.failures[encodable(name)] = "The file's name is not UTF-8. Rename it."
    return [item for item in pending if encodable(item.file.source) == item.file.source]


def _check_workers(cluster: Cluster, job: Job, run: Run) -> None:
    answers = cluster.client.run(find_obstacle, get_current_settings().api.url, job.out, job.model, on_error="return")
    for worker, obstacle in answers.items():
        if obstacle:
            raise NegfocusError(f"The worker {worker} cannot take part. {obstacle}")
    if cluster.placed and cluster.device == "cpu":
        run.tally.warnings["A worker has the GPU resource but no GPU that torch can use, so inference ran on CPUs."] = 1


def _start_allennlp(cluster: Cluster, job: Job) -> None:
    """A missing environment or a bad archive would otherwise fail every shard, and be blamed on the inputs."""
    workers = list(cluster.workers(gpu=cluster.placed or None))
    answers = cluster.client.run(preload, job.model, cluster.device, workers=workers, on_error="return")
    for worker, obstacle in answers.items():
        if obstacle:
            raise NegfocusError(f"The worker {worker} cannot label roles. {obstacle}")


def _annotate(
    pending: Sequence[Pending],
    cluster: Cluster,
    ledger: Ledger,
    job: Job,
    run: Run,
    limit: int | None,
    shard_mb: float | None,
) -> None:
    threads = sum(cluster.workers().values()) or 1
    taper = Taper.even(max(1, round(shard_mb * 1e6))) if shard_mb else Taper.among(threads)
    work = [Shard.of([item.file for item in pending], limit)] if limit and pending else plan_shards(pending, taper)
    with showing_progress("Annotating", sum(item.weight for item in work)) as advance:
        Dispatcher(cluster, ledger, job, run.tally, advance).run(work)


def _trim(deleted: Collection[str], cluster: Cluster, ledger: Ledger, job: Job) -> list[tuple[Entry, Entry]]:
    futures = [(old, cluster.submit(trim, entry=old, keep=keep, job=job)) for old, keep in ledger.trims(deleted)]
    return [(old, cluster.result(future)) for old, future in futures]


def _judge(run: Run, files: Sequence[InputFile], ledger: Ledger, strict: bool) -> str | None:
    """Why the run counts as failed, if it does."""
    tally, sources = run.tally, {file.source for file in files}
    if lost := {source for entry in ledger.entries if entry.damaged for source in entry.inputs}:
        tally.warnings["An input lost rows to a damaged output file. Annotate it again, or --prune it."] = len(lost)
    if tally.failures:
        return f"{len(tally.failures):,} of the inputs failed."
    ever_read = any(entry.documents and not sources.isdisjoint(entry.inputs) for entry in ledger.entries)
    if not tally.counts["documents"] and (tally.rejects or not ever_read):
        return "No document could be read. The rejects table says why."
    if strict and tally.rejects:
        return f"{tally.rejects.total():,} records were rejected, and --strict allows none."
    return None
