"""Preloaded by each local worker."""

import signal

from distributed import Worker


def dask_setup(worker: Worker) -> None:
    # Ctrl-C reaches the whole process group. The flow's process answers it, and stops the workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
