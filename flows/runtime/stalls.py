"""Tells a cluster that is stuck from one that is slow. Dask alone would wait for either for ever."""

import asyncio
import time
from collections.abc import Sequence

from distributed import Client

from negfocus.errors import NegfocusError
from negfocus_flows.runtime.roster import Worker
from negfocus_tasks.activity import Activity, report_activity

ENDLESS_SECONDS = 12 * 3600  # for a step that computes and computes
_LOOKS = 10  # counted, so that a suspended machine does not wake to a stall
_LEAST_SHARE = 0.0003  # of a core. A thread that only wakes to go on waiting takes less
_ANSWER_SECONDS = 10
_NAMED = 3


class StallWatch:
    """For one wait. Progress is a step that starts or that uses the CPU, so a long step is no stall."""

    def __init__(self, client: Client, seconds: float, wanted: str, may_be_endless: bool) -> None:
        self._client, self._seconds, self._wanted, self._may_be_endless = client, seconds, wanted, may_be_endless
        self.interval = seconds / _LOOKS
        self._looked = time.monotonic()
        self._looks = self._idle_looks = 0
        self._before: dict[str, Activity | None] = {}

    def check(self, workers: Sequence[Worker], any_wanted: bool) -> None:
        """`any_wanted` says whether there is a worker of the kind that the run needs."""
        if time.monotonic() - self._looked < self.interval:
            return
        now = dict(zip((one.address for one in workers), self._client.sync(self._ask, workers), strict=True))
        moved = any(self._moved(self._before.get(address), activity) for address, activity in now.items())
        self._before, self._looked = now, time.monotonic()
        self._looks, self._idle_looks = self._looks + 1, 0 if moved else self._idle_looks + 1
        if self._idle_looks >= _LOOKS:
            causes = [cause for one in workers if (cause := _cause(one, now[one.address]))]
            causes += [] if any_wanted else [f"The Dask cluster has no {self._wanted}."]
            causes = causes[:_NAMED] or ["Every worker is idle, but the scheduler gives out no step. Restart it."]
            raise NegfocusError(
                f"The run made no progress for {self._seconds / 60:g} minutes (--stall-minutes). {' '.join(causes)}"
            )
        if not self._may_be_endless and self._looks * self.interval > max(ENDLESS_SECONDS, self._seconds):
            busy = [f"{one} is still at {own.steps}" for one in workers if (own := now[one.address]) and own.tasks]
            raise NegfocusError(f"No step has ended for {ENDLESS_SECONDS / 3600:g} hours: {'; '.join(busy[:_NAMED])}.")

    def _moved(self, before: Activity | None, now: Activity | None) -> bool:
        if not (now and now.tasks):
            return False
        return not before or now.tasks != before.tasks or now.cpu - before.cpu > _LEAST_SHARE * self.interval

    async def _ask(self, workers: Sequence[Worker]) -> list[Activity | None]:
        async def ask(address: str) -> Activity | None:
            try:
                answers = await asyncio.wait_for(self._client.run(report_activity, workers=[address]), _ANSWER_SECONDS)
            except Exception:
                return None
            return answers.get(address)  # type: ignore[no-any-return]

        return await asyncio.gather(*(ask(worker.address) for worker in workers))


def _cause(worker: Worker, activity: Activity | None) -> str | None:
    if activity is None:
        return f"The worker {worker} does not answer. Restart it."
    if worker.paused:
        use = f"it uses {worker.memory / 1e6:,.0f} MB, and its limit is {worker.memory_limit / 1e6:,.0f} MB"
        return f"The worker {worker} is paused for lack of memory: {use}. Restart it with a higher --memory-limit."
    if activity.tasks:
        return f"The worker {worker} is stuck at {activity.steps}, perhaps on a mount or a store that does not answer."
    return None
