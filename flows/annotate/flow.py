"""inputs → plan → read → admit → parse → infer → write → commit."""

import json
from contextlib import suppress
from functools import partial
from typing import Any

from prefect import get_run_logger
from prefect.runtime import flow_run

from negfocus.errors import NegfocusError
from negfocus_flows.annotate.dispatch import Dispatcher
from negfocus_flows.annotate.parameters import discreet_flow, withdraw_secrets
from negfocus_flows.annotate.preview import preview
from negfocus_flows.annotate.request import Request
from negfocus_flows.annotate.summary import summarise
from negfocus_flows.runtime.cluster import open_cluster
from negfocus_flows.runtime.lifeline import hold_lifeline
from negfocus_flows.runtime.notify import anyone_to_notify, notify, watched
from negfocus_flows.runtime.progress import publish_summary, showing_progress
from negfocus_storage.dataset.intake import Intake
from negfocus_storage.dataset.layout import prepare
from negfocus_storage.dataset.ledger import Ledger
from negfocus_storage.dataset.runs import Run, public_parameters
from negfocus_storage.dataset.store import open_store
from negfocus_storage.folder import Folder
from negfocus_storage.readers.records import ReadOptions
from negfocus_storage.report.nights import many_rejects, nothing_new, read_nights
from negfocus_tasks.api import connection
from negfocus_tasks.job import Job
from negfocus_tasks.workers import prepare_worker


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
    hold_lifeline()
    with watched(f"the run into {out}"):
        withdraw_secrets()
        request = Request.of(inputs, out, reading, per_input, **options)
        if request.options.dry_run:
            publish_summary("annotating-summary", text := preview(request))
            return text
        return _run(request)


def _run(request: Request) -> str:
    dataset = prepare(request.out)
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
    if anyone_to_notify():
        _tell_concerns(dataset, summary, run.run_id)
    return summary


def _annotate(request: Request, intake: Intake, run: Run) -> None:
    options = request.options
    job = Job(run.out, request.model, options.cues, request.reading)
    with open_cluster(options, job.model, lambda warning: run.tally.warnings.update([warning])) as cluster:
        cluster.vet(partial(prepare_worker, connection() if options.scheduler else None, job.out, job.model))
        work = request.shards(intake, cluster.threads() or 1)
        with showing_progress("Annotating", sum(item.weight for item in work)) as advance:
            Dispatcher(cluster, intake, job, advance).run(work)


def _tell_concerns(dataset: Folder, summary: str, run_id: str) -> None:
    """A night can complete and still show that a feed has dried up or changed its form."""
    nights = read_nights(Ledger(dataset))
    *earlier, night = sorted(nights, key=lambda one: one.run_id == run_id)
    if concern := many_rejects(night, earlier):
        notify(f"the run into {dataset.url} rejected far more than usual", f"{concern}\n\n{summary}")
    elif concern := nothing_new(night):
        notify(f"the run into {dataset.url} read nothing new", f"{concern}\n\n{summary}")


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
