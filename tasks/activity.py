"""What a worker's tasks are doing, for a flow that has long heard nothing of them."""

import time
from contextlib import suppress
from dataclasses import dataclass

import psutil
from dask.utils import key_split
from distributed import Worker


@dataclass(frozen=True, slots=True)
class Activity:
    tasks: frozenset[str]  # the keys of those that are running
    cpu: float  # seconds that their threads have used, and child processes such as AllenNLP's

    @property
    def steps(self) -> str:
        return ", ".join(sorted({f"the step '{key_split(key)}'" for key in self.tasks}))


def report_activity(dask_worker: Worker) -> Activity:
    """The process's own time would not do: an idle worker's heartbeats take more than a slow download does."""
    threads = dask_worker.active_threads.copy()
    if hasattr(time, "pthread_getcpuclockid"):
        cpu = sum(time.clock_gettime(time.pthread_getcpuclockid(thread)) for thread in threads)
    else:
        cpu = time.process_time()
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            cpu += child.cpu_times().user
    return Activity(frozenset(map(str, threads.values())), cpu)
