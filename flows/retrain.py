"""gather and validate → train → evaluate → compare → register → promote."""

import sys
from collections.abc import Mapping
from typing import Annotated, Any

from prefect import flow, get_run_logger
from prefect.runtime import flow_run
from pydantic import Field

from negfocus.corpora.formats import Format
from negfocus.errors import require
from negfocus.paper.settings import Variant
from negfocus.retraining import choose_recipe
from negfocus.scoring.negations import MEASURES
from negfocus.training.promotion import objection
from negfocus_flows.options import ClusterOptions, Device
from negfocus_flows.runtime.cluster import Cluster, open_cluster
from negfocus_flows.runtime.lifeline import hold_lifeline
from negfocus_flows.runtime.progress import publish_summary, showing_progress
from negfocus_storage.folder import absolute
from negfocus_storage.registry import ModelRef, Registry
from negfocus_tasks.retraining import Training, evaluate, train, validate

Files = list[str] | str | None


@flow(name="retrain", persist_result=False)
def retrain(
    labels: Files = None,
    *,
    cd_sco: Files = None,
    propbank: Files = None,
    pb_foc: Files = None,
    recipe: str | None = None,
    encoder: str | None = None,
    epochs: Annotated[int, Field(gt=0)] | None = None,
    seed: Annotated[int, Field(ge=0, lt=2**31)] | None = None,
    variant: Variant | None = None,
    glove: str | None = None,
    elmo_options: str | None = None,
    elmo_weights: str | None = None,
    patience: Annotated[int, Field(gt=0)] | None = None,
    data: str = "data",
    registry: str | None = None,
    checkpoints: str | None = None,
    promote: bool = True,
    scheduler: str | None = None,
    device: Device = "auto",
) -> str:
    """Train a candidate, register it, promote it if it is no worse than the current model, and return a summary.

    The parameters are the options of `negfocus retrain`.
    """
    require("train", "Retraining")
    hold_lifeline()
    given: dict[Format, Files] = {"labels": labels, "cd-sco": cd_sco, "propbank": propbank, "pb-foc": pb_foc}
    own = tuple(
        (format, absolute(path))
        for format, paths in given.items()
        for path in ([paths] if isinstance(paths, str) else paths or ())
    )
    models = Registry(registry)
    models.check_writable()
    rival = models.current()
    files = {"glove": glove, "elmo_options": elmo_options, "elmo_weights": elmo_weights}
    files = {option: absolute(path) for option, path in files.items() if path}
    chosen = choose_recipe(recipe, encoder, bool(own), epochs, seed, variant=variant, patience=patience, **files)
    training = Training(
        str(flow_run.id),
        chosen,
        absolute(data),
        own,
        models.choose(rival),
        models.url,
        checkpoints and absolute(checkpoints),
    )
    warnings: list[str] = []
    where = ClusterOptions(scheduler=scheduler, workers=1, device=device)
    with open_cluster(where, training.current, warnings.append) as cluster:
        gathered = cluster.result(cluster.submit(validate, training=training))
        get_run_logger().info("Sentences: %s. Not found: %s.", gathered.sentences, gathered.absent or "none")
        candidate, resumed_at = _train(cluster, training)
        new, old = (
            cluster.result(cluster.submit(evaluate, training=training, model=model))
            for model in (candidate, training.current)
        )

    problem, origin = (
        chosen.objection() or gathered.shortfall or objection(new, old),
        chosen.origin(training.current.version),
    )
    record: dict[str, Any] = {
        "run_id": training.run_id,
        "started_from": origin,
        "recipe": chosen.model_dump(),
        "data": gathered.hashes,
        "sentences": gathered.sentences,
        "scores": new,
        "compared_with": {"version": training.current.version, "scores": old, "objection": problem},
    }
    models.register(candidate.version, record)
    if promote and not problem:
        models.promote(candidate.version, instead_of=rival)
    outcome = f"not promoted: {problem}" if problem else "promoted" if promote else "not promoted, as asked"
    lines = [_table(new, old), "", f"Model {candidate.version} is registered in {models.url}, and {outcome}."]
    lines += [f"It was made from {origin}."]
    lines += [] if gathered.calibrates else ["Its confidence was not fitted anew: too little real text is held out."]
    lines += [f"Training resumed at step {resumed_at:,}."] if resumed_at else []
    lines += (
        [f"Optional corpora not found in {training.data}: {', '.join(gathered.absent)}."] if gathered.absent else []
    )
    lines += [f"Warning: {warning}" for warning in warnings]
    publish_summary("training-summary", summary := "\n".join(lines))
    get_run_logger().info("%s", summary)
    return summary


def _train(cluster: Cluster, training: Training) -> tuple[ModelRef, int]:
    with showing_progress("Training", 1.0) as advance:
        shown = 0.0

        def show() -> None:
            nonlocal shown
            if events := cluster.client.get_events(training.run_id):
                share = events[-1][1]
                if int(10 * share) > int(10 * shown) and not sys.stderr.isatty():
                    print(f"Training: {share:.0%}", file=sys.stderr, flush=True)
                advance(share - shown)
                shown = share

        result: tuple[ModelRef, int] = cluster.result(cluster.submit_to_model(train, training=training), show)
    return result


def _table(new: Mapping[str, float], old: Mapping[str, float]) -> str:
    title = f"On {new['negations']:,} held-out negations"
    rows = [
        f"{name:<30}{old.get(name, '-'):>9}{new.get(name, '-'):>11}"
        for name in (*MEASURES, "calibration_error")
        if name in new or name in old
    ]
    return "\n".join([f"{title:<30}{'current':>9}{'candidate':>11}", *rows])
