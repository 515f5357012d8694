"""Which GPUs this machine has for torch."""

import os
import shutil

from negfocus.errors import NegfocusError, has_extra, require


def has_driver() -> bool:
    """Cheap, where asking torch takes seconds."""
    return bool(shutil.which("nvidia-smi")) and os.environ.get("CUDA_VISIBLE_DEVICES") not in ("", "-1")


def count_gpus() -> tuple[int, str]:
    """How many torch sees, or else why none. One that it sees may still be unable to run the model."""
    if not has_driver():
        return 0, "torch sees no GPU"
    if not has_extra("gpu"):
        return 0, "the extra 'gpu' is not installed (pip install 'negfocus[gpu]')"
    try:
        import torch

        return torch.cuda.device_count(), f"torch sees no GPU (its version is {torch.__version__})"
    except (ImportError, OSError, RuntimeError) as error:
        return 0, f"torch does not load ({error})"


def local_gpus(device: str) -> tuple[list[str], str | None]:
    """Each as `CUDA_VISIBLE_DEVICES` names it, and a warning if the machine seems to have one that goes unused."""
    if device == "cpu":
        return [], None
    count, why_none = count_gpus()
    if device == "cuda" and not count:
        require("gpu", "--device cuda")
        raise NegfocusError(f"--device cuda was asked for, but {why_none} here. Use --device auto or cpu.")
    if not count:
        unused = f"This machine has a GPU driver, but {why_none}, so the CPUs did the work."
        return [], unused if has_driver() else None
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    return (visible.split(",") if visible else list(map(str, range(count))))[:count], None
