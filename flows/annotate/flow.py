"""inputs → plan → read → admit → parse → infer → write → commit."""

import json
from contextlib import suppress
from typing import Any

from prefect import get_run_logger
from prefect.runtime import flow_run
from prefect.settings import get_current_settings

from negfocus.errors import NegfocusError
from negfocus_flows.annotate.dispatch import Dispatcher
from negfocus_flows.annotate.parameters import discreet_flow, withdraw_secrets
from negfocus_flows.annotate.preview import preview
from negfocus_flows.annotate.request import Request
from negfocus_flows.annotate.summary import summarise
from negfocus_flows.runtime.cluster import Cluster, open_cluster
from negfocus_flows.runtime.orphans import end_with_server
from negfocus_flows.runtime.progress import publish_summary, showing_progress
from negfocus_storage.dataset.intake import Intake
from negfocus_storage.dataset.layout import prepare
from negfocus_storage.dataset.runs import Run, public_parameters
from negfocus_storage.dataset.store import open_store
from negfocus_storage.readers.records import ReadOptions
from negfocus_tasks.job import Job
from negfocus_tasks.workers import find_obstacle, preload


@discreet_flow("annotate-corpus")
def annotate_corpus(
    inputs: list[str] | str,
    out: str,
    *,
    reading: ReadOptions | None = None,
    per_input: dict[str, dict[str, Any]] | None = None,
    **options: Any,
) -> str:
    """Add the inputs' new and edited articles to the Parquet dataset at `out`, and return a summary.

    The parameters are the options of `negfocus annotate`.
    """
    end_with_server()
    withdraw_secrets()
    request = Request.of(inputs, out, reading, per_input, **options)
    if request.options.dry_run:
        publish_summary("annotating-summary", text := preview(request))
        return text

    dataset = prepare(out)
    run = Run(str(flow_run.id), dataset.url, json.dumps(public_parameters(flow_run.parameters)), request.versions)
    try:
        with open_store(dataset, run, request.options.verify) as store:
            intake = request.intake(store)
            if intake.to_read:
                _annotate(request, intake, run)
            intake.finish(request.options.prune)
            if problem := _judge(run, intake, request.options.strict):
                run.end("Failed", problem)
    except BaseException:
        with suppress(Exception):  # the first error is the one to report
            publish_summary("annotating-summary", f"{summarise(run)}\n\n{run.error or ''}")
        raise
    summary = summarise(run)
    publish_summary("annotating-summary", f"{summary}\n\n{problem or ''}")
    get_run_logger().info("%s", summary)
    if problem:
        raise NegfocusError(f"{problem}\n\n{summary}")
    return summary


def _annotate(request: Request, intake: Intake, run: Run) -> None:
    options = request.options
    job = Job(run.out, request.model, options.cues, request.reading)
    with open_cluster(options.scheduler, options.workers, options.device) as cluster:
        if options.scheduler:
            _check_workers(cluster, job, run)
        if job.model.roles:
            _start_allennlp(cluster, job)
        work = request.shards(intake, sum(cluster.workers().values()) or 1)
        with showing_progress("Annotating", sum(item.weight for item in work)) as advance:
            Dispatcher(cluster, intake, job, advance).run(work)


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


def _judge(run: Run, intake: Intake, strict: bool) -> str | None:
    """Why the run counts as failed, if it does."""
    tally = run.tally
    if tally.failures:
        return f"{len(tally.failures):,} of the inputs failed."
    if not intake.articles_read and (tally.rejects or not intake.skipped_any_articles()):
        return f"No document could be read. {'The warning' if tally.warnings else 'The rejects table'} says why."
    if strict and tally.rejects:
        return f"{tally.rejects.total():,} records were rejected, and --strict allows none."
    return None
