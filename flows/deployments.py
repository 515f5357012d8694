"""The deployments that `negfocus serve` keeps running."""

import os
from collections.abc import Sequence
from typing import Any

from prefect import get_client, serve
from prefect.client.schemas.actions import GlobalConcurrencyLimitUpdate
from prefect.client.schemas.filters import DeploymentFilter, FlowRunFilter
from prefect.client.schemas.objects import ConcurrencyLimitConfig, ConcurrencyLimitStrategy
from prefect.client.schemas.schedules import CronSchedule
from prefect.deployments.runner import RunnerDeployment
from prefect.exceptions import ObjectNotFound
from prefect.states import Crashed
from prefect.types.entrypoint import EntrypointType
from pydantic import ValidationError

from negfocus.errors import NegfocusError
from negfocus_flows.annotate.flow import annotate_corpus
from negfocus_flows.retrain import retrain
from negfocus_flows.runtime.orphans import adopt_flow_runs
from negfocus_storage.dataset.runs import public_parameters
from negfocus_storage.folder import absolute
from negfocus_storage.urls import public_name

_ONE_AT_A_TIME = ConcurrencyLimitConfig(limit=1, collision_strategy=ConcurrencyLimitStrategy.ENQUEUE)


def nightly_schedule(cron: str, timezone: str) -> CronSchedule:
    try:
        return CronSchedule(cron=cron, timezone=timezone)
    except ValidationError as error:
        if error.errors()[0]["loc"] == ("cron",):
            raise NegfocusError(f"--cron {cron!r} is not a cron expression, such as '0 2 * * *'.") from None
        raise NegfocusError(f"--timezone {timezone!r} is not an IANA name, such as Europe/Paris.") from None


def nightly_parameters(inputs: Sequence[str], out: str, options: dict[str, Any]) -> dict[str, Any]:
    """A URL with a secret goes to the runs through this process's environment, which they inherit."""
    names = []
    for number, pattern in enumerate(inputs, 1):
        if public_name(pattern) != pattern:
            os.environ[f"NEGFOCUS_INPUT_{number}"], pattern = pattern, f"env:NEGFOCUS_INPUT_{number}"
        names.append(pattern if pattern.startswith("env:") else absolute(pattern))
    for name in ("model", "registry", "srl_model"):
        if options[name] != public_parameters(options[name]):
            raise NegfocusError(
                f"The deployment would store the secret in --{name.replace('_', '-')}. Download it first."
            )
    return {"inputs": names, "out": out, **public_parameters(options, most=None)}


def serve_deployments(
    url: str, own_server: bool, schedule: CronSchedule, annotating: dict[str, Any], retraining: dict[str, Any]
) -> None:
    common: dict[str, Any] = {"concurrency_limit": _ONE_AT_A_TIME, "entrypoint_type": EntrypointType.MODULE_PATH}
    deployments = [
        RunnerDeployment.from_flow(annotate_corpus, "nightly", schedules=[schedule], parameters=annotating, **common),
        RunnerDeployment.from_flow(retrain, "manual", parameters=retraining, **common),
    ]
    for deployment in deployments:
        if own_server:
            _bury_dead_runs(deployment.full_name)
        deployment.apply()
    adopt_flow_runs()
    print(
        f"Serving annotate-corpus/nightly ({schedule.cron}, {schedule.timezone}) and retrain/manual.\n"
        f"UI: {url.removesuffix('/api')}\n"
        f"Run one now: PREFECT_API_URL={url} prefect deployment run annotate-corpus/nightly --watch",
        flush=True,
    )
    # Left active, the schedule's runs wait as Late while this is down, and are caught up on when it is back.
    serve(*deployments, pause_on_shutdown=False, print_starting_message=False)


def _bury_dead_runs(name: str) -> None:
    """Runs die with their server. One still on record as running would hold the only slot for ever."""
    with get_client(sync_client=True) as client:
        try:
            deployment = client.read_deployment_by_name(name)
        except ObjectNotFound:
            return
        for run in client.read_flow_runs(
            deployment_filter=DeploymentFilter.model_validate({"id": {"any_": [deployment.id]}}),
            flow_run_filter=FlowRunFilter.model_validate(
                {"state": {"type": {"any_": ["PENDING", "RUNNING", "CANCELLING"]}}}
            ),
        ):
            client.set_flow_run_state(run.id, Crashed(message="negfocus serve stopped during this run."), force=True)
        if limit := deployment.global_concurrency_limit:
            client.update_global_concurrency_limit(limit.name, GlobalConcurrencyLimitUpdate(active_slots=0))
