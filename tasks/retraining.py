"""The steps of the retrain flow. Each reads its data on the worker."""

import hashlib
import json
import shutil
import time
from dataclasses import dataclass
from pathlib import Path

import platformdirs
from dask.system import CPU_COUNT
from distributed import get_worker

from negfocus.corpora.formats import Format
from negfocus.retraining import train_model
from negfocus.scoring.negations import score_model
from negfocus.training.gather import Data, gather
from negfocus.training.recipe import BaseRecipe
from negfocus_storage.folder import Folder, explained
from negfocus_storage.lock import exclusive
from negfocus_storage.registry import ModelRef, Registry
from negfocus_tasks.job import single_try


@dataclass(frozen=True, slots=True)
class Training:
    run_id: str
    recipe: BaseRecipe
    data: str
    own: tuple[tuple[Format, str], ...]
    current: ModelRef
    registry: str
    checkpoints: str | None

    def gather(self) -> Data:
        with explained("read the training data"):
            return gather(self.recipe, self.data, self.own)


@dataclass(frozen=True, slots=True)
class Gathered:
    hashes: dict[str, str]
    sentences: dict[str, int]
    absent: list[str]
    shortfall: str | None
    calibrates: bool


@single_try
def validate(training: Training) -> Gathered:
    data = training.gather()
    sizes = {name: len(examples) for name, examples in data.corpora.items()}
    return Gathered(
        data.hashes,
        sizes | {"own": len(data.own), "held out": len(data.held_out)},
        data.absent,
        data.shortfall,
        bool(data.calibration),
    )


@single_try
def train(training: Training, device: str) -> tuple[ModelRef, int]:
    """The candidate, stored but not yet registered, and the step that training was resumed at."""
    import torch

    torch.set_num_threads(CPU_COUNT)  # a Dask worker starts with one
    data, first, reported = training.gather(), None, 0.0

    def report(done: int, steps: int, loss: float) -> None:
        nonlocal first, reported
        first = done - 1 if first is None else first
        if time.monotonic() - reported > 1:
            get_worker().log_event(training.run_id, done / steps)
            reported = time.monotonic()

    work = work_folder(training, data)
    with explained(f"keep checkpoints in {work}"), exclusive(Folder(str(work), "."), "lock"):
        with training.current.folder() as current:
            model = train_model(training.recipe, data, current, device, work, report)
        candidate = Registry(training.registry).store(model)
        shutil.rmtree(work)
    return candidate, first or 0


@single_try
def evaluate(training: Training, model: ModelRef, device: str = "cpu") -> dict[str, float]:
    return score_model(model.load(device).annotator, training.gather().held_out).scores()


def work_folder(training: Training, data: Data) -> Path:
    """Named for everything that decides the weights, so that only the same training resumes from its checkpoint."""
    start = None if training.recipe.encoder else training.current.version
    key = json.dumps([training.recipe.model_dump(), list(data.hashes.values()), start])
    root = Path(training.checkpoints) if training.checkpoints else platformdirs.user_cache_path("negfocus")
    return root / f"training-{hashlib.sha256(key.encode()).hexdigest()[:16]}"
