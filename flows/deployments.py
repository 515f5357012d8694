"""The deployments that `negfocus serve` keeps running."""

import os
from collections.abc import Sequence
from typing import Any

from prefect import serve
from prefect.client.schemas.objects import ConcurrencyLimitConfig, ConcurrencyLimitStrategy
from prefect.client.schemas.schedules import CronSchedule
from prefect.deployments.runner import RunnerDeployment
from prefect.types.entrypoint import EntrypointType
from pydantic import ValidationError

from negfocus.errors import NegfocusError
from negfocus_flows.annotate.flow import annotate_corpus
from negfocus_flows.retrain import retrain
from negfocus_flows.runtime.lifeline import adopt_flow_runs
from negfocus_flows.runtime.notify import watched
from negfocus_flows.runtime.watchdog import Watchdog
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
    watchdog = Watchdog([one.full_name for one in deployments], deployments[0].full_name, annotating["out"])
    watchdog.look(all_dead=own_server)  # before a missed night starts, and so is no longer late
    for deployment in deployments:
        deployment.apply()
    adopt_flow_runs()
    print(
        f"Serving annotate-corpus/nightly ({schedule.cron}, {schedule.timezone}) and retrain/manual.\n"
        f"UI: {url.removesuffix('/api')}\n"
        f"Run one now: PREFECT_API_URL={url} prefect deployment run annotate-corpus/nightly --watch",
        flush=True,
    )
    # Left active, the schedule's runs wait as Late while this is down, and are caught up on when it is back.
    with watched(f"the scheduling of runs into {annotating['out']}"), watchdog.watching():
        serve(*deployments, pause_on_shutdown=False, print_starting_message=False)
