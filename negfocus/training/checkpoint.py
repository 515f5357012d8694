"""A network and its optimizer in one file, which only ever appears whole."""

from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file


def save_checkpoint(
    path: Path, network: torch.nn.Module, optimizer: torch.optim.Optimizer, numbers: Mapping[str, float]
) -> None:
    tensors = {f"weights/{name}": value for name, value in network.state_dict().items()}
    for number, state in optimizer.state_dict()["state"].items():
        tensors |= {f"optimizer/{number}/{name}": value for name, value in state.items()}
    tensors |= {name: torch.tensor(value, dtype=torch.float64) for name, value in numbers.items()}
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    save_file({name: value.cpu().clone() for name, value in tensors.items()}, partial)
    partial.replace(path)


def restore_checkpoint(path: Path, network: torch.nn.Module, optimizer: torch.optim.Optimizer) -> dict[str, float]:
    """The numbers that were saved with it, or none if there is no checkpoint."""
    if not path.exists():
        return {}
    tensors = load_file(path)
    network.load_state_dict({k.removeprefix("weights/"): v for k, v in tensors.items() if k.startswith("weights/")})
    state: dict[int, dict[str, torch.Tensor]] = {}
    for key, value in tensors.items():
        if key.startswith("optimizer/"):
            _, number, name = key.split("/")
            state.setdefault(int(number), {})[name] = value
    optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
    return {name: float(value) for name, value in tensors.items() if "/" not in name}
