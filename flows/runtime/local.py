"""Dask workers on this machine."""

import logging
import multiprocessing.forkserver
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from negfocus.errors import NegfocusError
from negfocus_flows.runtime.server import be_quiet

WORKER_BYTES = 1_500_000_000
# What a worker's process must start with. Dask's own threshold makes glibc map every tensor afresh, and page faults
# then take a quarter of the time.
_ENVIRON = {
    "MALLOC_TRIM_THRESHOLD_": str(256 << 20),
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TOP_PAD_": str(64 << 20),
    "MALLOC_ARENA_MAX": "1",  # with the next, what one thread or library has freed serves any other
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    **dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1"),
}
_SET_LATE = ("PREFECT_API_URL", "no_proxy", "NO_PROXY")  # after the process that workers are forked from has started
_STARTS = 3
_start_method = "spawn"


def import_for_workers() -> None:
    """Start a process that imports the tasks once, while this one imports its own. Workers are then forked from it.

    They get the environment as it is now, so this is for a command, and not for a program that goes on afterwards.
    """
    global _start_method
    if sys.platform == "linux":  # macOS's own libraries do not survive a fork
        be_quiet()
        os.environ |= _ENVIRON | {"PYTHONSAFEPATH": "1"}  # which keeps the working folder off its path
        multiprocessing.forkserver.set_forkserver_preload([f"{__package__}.worker_imports"])
        multiprocessing.forkserver.ensure_running()
        _start_method = "forkserver"


def worker_specs(cpus: int, gpus: list[str]) -> dict[str, dict[str, Any]]:
    """A resource is only a label, so each GPU worker is also pinned to its card."""
    from distributed import Nanny

    # With no limit of Dask's, a worker never pauses. The kernel ends one that is too large, and the flow goes on.
    common = {"nthreads": 1, "host": "127.0.0.1", "memory_limit": 0, "dashboard_address": "127.0.0.1:0"}
    env = {name: os.environ[name] for name in _SET_LATE if name in os.environ}
    own: dict[str, dict[str, Any]] = {f"cpu-{i}": {"env": env | {"CUDA_VISIBLE_DEVICES": ""}} for i in range(cpus)}
    own |= {f"gpu-{gpu}": {"env": env | {"CUDA_VISIBLE_DEVICES": gpu}, "resources": {"GPU": 1}} for gpu in gpus}
    return {name: {"cls": Nanny, "options": common | options} for name, options in own.items()}


@contextmanager
def local_cluster(workers: int | None, gpus: list[str]) -> Iterator[str]:
    """Gives its scheduler's address."""
    import dask
    from dask.system import CPU_COUNT
    from distributed import Scheduler, SpecCluster
    from distributed.system import MEMORY_LIMIT

    cpus = workers or max(1, min(CPU_COUNT - len(gpus), MEMORY_LIMIT // WORKER_BYTES))
    scheduler = {"host": "127.0.0.1", "port": 0, "dashboard": False, "dashboard_address": "127.0.0.1:0"}
    settings = {
        "temporary-directory": tempfile.gettempdir(),
        "distributed.scheduler.allowed-failures": 0,  # the flow retries, and finds the input at fault
        "distributed.scheduler.work-stealing-interval": "100ms",  # as long as a worker may idle beside another's queue
        "distributed.worker.multiprocessing-method": _start_method,
        "distributed.worker.preload": [f"{__package__}.worker_setup"],
        "distributed.nanny.pre-spawn-environ": _ENVIRON,
        # Nobody watches this cluster's dashboard, and its monitors would take time from the work.
        "distributed.worker.profile.enabled": False,
        "distributed.admin.tick.interval": "500ms",
        "distributed.admin.system-monitor.interval": "5s",
    }
    with dask.config.set(settings):
        for tries_left in reversed(range(_STARTS)):  # Dask replaces a worker that dies, but not while it starts
            try:
                specs = worker_specs(cpus, gpus)
                cluster = SpecCluster(specs, {"cls": Scheduler, "options": scheduler}, silence_logs=logging.CRITICAL)
                break
            except RuntimeError as error:
                if not tries_left:
                    raise NegfocusError(
                        f"The workers did not start ({error.__cause__ or error}). If memory is short, use fewer."
                    ) from error
        with cluster:
            yield cluster.scheduler_address
