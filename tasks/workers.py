"""What a worker keeps between tasks, and what a flow asks of it before giving it any."""

import ctypes
import math
import threading
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from negfocus.annotator import Parser
from negfocus.api import Model
from negfocus.errors import NegfocusError
from negfocus_storage.dataset.layout import MARKER, open_dataset
from negfocus_storage.folder import explained
from negfocus_storage.registry import ModelRef
from negfocus_tasks.api import server_obstacle
from negfocus_tasks.gpus import count_gpus, has_driver

_loading = threading.Lock()
_gpu_failed = threading.Event()
_PROBES = ["The plant won't reopen until March.", f"It did not rain{' in May, in June, and in July' * 20}."]


@dataclass(frozen=True, slots=True)
class GpuFault:
    reason: str
    has_driver: bool = True


@lru_cache(maxsize=1)
def _load(model: ModelRef, device: str) -> Model:
    loaded = model.load(device)
    with suppress(AttributeError):  # Only glibc has this, and it would otherwise keep what the loading has freed.
        ctypes.CDLL(None).malloc_trim(0)
    return loaded


def loaded_model(model: ModelRef, device: str) -> Model:
    """Loaded once for each worker, whose threads share it. On the CPU, if this worker's GPU failed its last probe."""
    with _loading:
        return _load(model, "cpu" if _gpu_failed.is_set() else device)


@lru_cache(maxsize=1)
def model_parser(model: ModelRef) -> Parser:
    """A parsing worker may never need the rest of the model."""
    return model.parser()


def probe_gpu(model: ModelRef) -> GpuFault | None:
    """Run the model. torch also counts a card that is full, too old for its kernels, or behind an old driver."""
    _gpu_failed.set()
    count, why_none = count_gpus()
    if not count:
        return GpuFault(why_none, has_driver())
    try:
        with _loading:
            found = _load(model, "cuda").annotate(_PROBES)
        if any(math.isnan(one.focus_confidence or 0) for own in found for one in own):
            raise FloatingPointError("its results are not numbers")
    except Exception as error:
        _load.cache_clear()
        first_line = str(error).strip().partition("\n")[0]
        return GpuFault(f"the model does not run on its GPU ({type(error).__name__}: {first_line})")
    _gpu_failed.clear()
    return None


def prepare_worker(api: dict[str, Any] | None, out: str, model: ModelRef, device: str | None) -> str | None:
    """What would make every task fail on this worker and be blamed on the inputs, if anything.

    `api` is the flow's connection, for a worker on another machine. With a `device`, the model is loaded now.
    """
    if api and (obstacle := server_obstacle(api, "Set PREFECT_API_URL to one that all machines can reach.")):
        return obstacle
    try:
        with explained(f"read {out}"):
            if not open_dataset(out).exists(MARKER):
                return f"It cannot see {out}. Use a folder that all machines mount at one path, or an object store."
        model_parser(model)
        if device:
            loaded_model(model, device)
    except NegfocusError as error:
        return str(error)
    return None
