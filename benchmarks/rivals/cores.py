"""Runs a rival as negfocus runs: one process of one thread for each core, each with its own copy of the models."""

import multiprocessing
import os
import resource
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Outcome:
    results: list[Any]
    startup_seconds: float  # until every process has loaded its models
    peak_mb: float  # the sum of the processes' peaks


def on_cores(load: Callable[[], Any], work: Callable[[Any, Any], Any], shares: Sequence[Any]) -> Outcome:
    """Each process calls `load`, waits for the others, and calls `work` with what it loaded and one share."""
    os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", BLIS_NUM_THREADS="1")
    context = multiprocessing.get_context("spawn")
    with context.Manager() as manager, ProcessPoolExecutor(len(shares), context) as pool:
        barrier, began = manager.Barrier(len(shares)), time.time()
        futures = [pool.submit(_run, load, work, share, barrier) for share in shares]
        results, ready, peaks = zip(*(future.result() for future in futures), strict=True)
    return Outcome(list(results), round(max(ready) - began, 1), round(sum(peaks)))


def _run(
    load: Callable[[], Any], work: Callable[[Any, Any], Any], share: Any, barrier: Any
) -> tuple[Any, float, float]:
    try:
        models = load()
        ready = time.time()
    finally:
        barrier.wait()
    result = work(models, share)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return result, ready, peak / 1e6
