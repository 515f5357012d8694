"""Looks after the runs of `negfocus serve`: frees the slot of one that died, and tells of nights that went wrong.

Prefect leaves a killed run on record as running. Its slot comes free only if the server still has the run's lease, and
by default a restart loses that.
"""

import contextvars
import datetime
import sys
import threading
import time
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from prefect import get_client
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.actions import GlobalConcurrencyLimitUpdate
from prefect.client.schemas.filters import FlowRunFilter
from prefect.client.schemas.objects import FlowRun
from prefect.client.schemas.responses import DeploymentResponse
from prefect.client.schemas.sorting import FlowRunSort
from prefect.exceptions import ObjectNotFound
from prefect.states import Crashed

from negfocus_flows.runtime.lifeline import PULSE
from negfocus_flows.runtime.notify import anyone_to_notify, notify
from negfocus_storage.urls import scrub

LOOK_SECONDS = 15.0
SILENT_LOOKS = 12  # counted, so that neither a suspended machine nor a server that is down ages a run
_LATE = datetime.timedelta(hours=1)
_RECENT = datetime.timedelta(days=2)
_RETRY_SECONDS = 600  # for a message that reached nobody
_DIED = "The run stopped without a word, as in a restart. What was written is kept, and the next run goes on."


class Watchdog:
    """`nightly` is the one of the `deployments` whose troubles are told. What has been told is a label on the run."""

    def __init__(self, deployments: Sequence[str], nightly: str, out: str) -> None:
        self._deployments, self._nightly, self._out = deployments, nightly, out
        self._unchanged: Counter[Hashable] = Counter()
        self._retry_at = 0.0

    @contextmanager
    def watching(self) -> Iterator[None]:
        stop = threading.Event()

        def watch() -> None:
            stopped = False
            while not stopped:  # The last look sees the run that stopping cut short.
                stopped = stop.wait(LOOK_SECONDS)
                try:
                    self.look()
                except Exception as error:
                    print(scrub(f"negfocus: cannot look at the runs ({error!r})."), file=sys.stderr, flush=True)

        (thread := threading.Thread(target=contextvars.copy_context().run, args=[watch], daemon=True)).start()
        try:
            yield
        finally:
            stop.set()
            thread.join(LOOK_SECONDS)

    def look(self, all_dead: bool = False) -> None:
        """`all_dead` is for a server that we have only just started, on which nothing can be running."""
        before, self._unchanged = self._unchanged, Counter()

        def is_dead(*signs: Hashable) -> bool:
            self._unchanged[signs] = before[signs] + 1
            return all_dead or self._unchanged[signs] > SILENT_LOOKS

        with get_client(sync_client=True) as client:
            for name in self._deployments:
                try:
                    deployment = client.read_deployment_by_name(name)
                except ObjectNotFound:
                    continue
                alive = 0
                for run in _runs(client, deployment, ["PENDING", "RUNNING", "CANCELLING"]):
                    if is_dead(run.id, run.state_id, run.labels.get(PULSE)):
                        client.set_flow_run_state(run.id, Crashed(message=_DIED), force=True)
                    else:
                        alive += 1
                limit = deployment.global_concurrency_limit
                if limit and limit.active_slots and not alive and is_dead(limit.id, limit.updated):
                    client.update_global_concurrency_limit(limit.name, GlobalConcurrencyLimitUpdate(active_slots=0))
                if name == self._nightly and anyone_to_notify() and time.monotonic() >= self._retry_at:
                    self._tell(client, deployment)

    def _tell(self, client: SyncPrefectClient, deployment: DeploymentResponse) -> None:
        now = datetime.datetime.now(datetime.UTC)
        for run in _runs(client, deployment, ["FAILED", "CRASHED"]):
            if run.state and run.state.timestamp > now - _RECENT and "negfocus.told" not in run.labels:
                outcome = "crashed" if run.state.is_crashed() else "failed"
                message = (run.state.message or "").rpartition("NegfocusError: ")[2]
                self._send(client, [run], "negfocus.told", f"the run into {self._out} {outcome}", message)
        overdue = _runs(client, deployment, ["SCHEDULED"], expected_start_time={"before_": now - _LATE})
        if missed := [run for run in overdue if "negfocus.told-late" not in run.labels]:
            details = (
                f"The run that was due at {missed[-1].expected_start_time:%Y-%m-%d %H:%M %Z} has not started"
                f"{f', nor have {len(missed) - 1} more' if missed[1:] else ''}. Either negfocus serve was down, or "
                "an earlier run has not ended. What was missed runs as soon as it can."
            )
            self._send(client, missed, "negfocus.told-late", f"a run into {self._out} was missed", details)

    def _send(self, client: SyncPrefectClient, runs: list[FlowRun], label: str, headline: str, details: str) -> None:
        if not notify(headline, details):
            self._retry_at = time.monotonic() + _RETRY_SECONDS
            return
        for run in runs:
            client.update_flow_run_labels(run.id, {label: True})


def _runs(client: SyncPrefectClient, deployment: DeploymentResponse, states: list[str], **more: Any) -> list[FlowRun]:
    """The latest first."""
    wanted = {"deployment_id": {"any_": [deployment.id]}, "state": {"type": {"any_": states}}, **more}
    return client.read_flow_runs(
        flow_run_filter=FlowRunFilter.model_validate(wanted), sort=FlowRunSort.EXPECTED_START_TIME_DESC, limit=50
    )
