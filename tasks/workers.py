"""What a worker keeps between tasks, and what a flow asks of it before giving it any."""

import asyncio
import os
import shutil
import threading
from functools import lru_cache

import httpx

from negfocus.annotator import Parser
from negfocus.api import Model
from negfocus.errors import NegfocusError
from negfocus_storage.dataset.layout import MARKER, open_dataset
from negfocus_storage.folder import explained
from negfocus_storage.registry import ModelRef

_load = lru_cache(maxsize=1)(ModelRef.load)
_loading = threading.Lock()


def loaded_model(model: ModelRef, device: str) -> Model:
    """Loaded once for each worker, whose threads share it."""
    with _loading:
        return _load(model, device)


@lru_cache(maxsize=1)
def model_parser(model: ModelRef) -> Parser:
    """A parsing worker may never need the rest of the model."""
    return model.parser()


async def preload(model: ModelRef, device: str) -> str | None:
    """Load the model now, and say why if that fails. In a thread, so that the worker's heartbeat goes on."""
    try:
        await asyncio.to_thread(loaded_model, model, device)
    except NegfocusError as error:
        return str(error)
    return None


def count_gpus() -> int:
    """The GPUs that torch can use. It is slow to import, so it is asked only where there is a driver."""
    if not shutil.which("nvidia-smi"):
        return 0
    import torch

    return torch.cuda.device_count()


def local_gpus(device: str) -> list[str]:
    """This machine's usable GPUs, each as `CUDA_VISIBLE_DEVICES` names it."""
    count = 0 if device == "cpu" else count_gpus()
    if device == "cuda" and not count:
        raise NegfocusError("--device cuda was asked for, but torch sees no GPU here. Use --device auto or cpu.")
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    return (visible.split(",") if visible else list(map(str, range(count))))[:count]


def find_obstacle(api_url: str, out: str, model: ModelRef) -> str | None:
    """What would make every task fail on this worker, if anything."""
    try:
        httpx.get(f"{api_url}/health", timeout=10)
        with explained(f"read {out}"), model.folder():
            if not open_dataset(out).exists(MARKER):
                return (
                    f"It cannot see {out}. Use a folder that all machines mount at the same path, or an object store."
                )
    except httpx.TransportError:
        return (
            f"It cannot reach the Prefect server at {api_url}. Set PREFECT_API_URL to one that all machines can reach."
        )
    except NegfocusError as error:
        return str(error)
    return None
