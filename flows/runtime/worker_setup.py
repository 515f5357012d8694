"""Preloaded by each local worker."""

import gc
import signal
from importlib import import_module

from distributed import Worker


def dask_setup(worker: Worker) -> None:
    # Ctrl-C reaches the whole process group. The flow's process answers it, and stops the workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(100_000)  # a shard's rows hold no cycles, and each full collection walks all of Prefect
    for module in ("read", "write"):  # all workers at once, and not each when its first task comes
        import_module(f"negfocus_tasks.{module}")
