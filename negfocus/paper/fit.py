"""The paper's training: Adam until F1 on a small split stops rising, then the best epoch's weights."""

import copy
import random
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch

from negfocus.paper.batches import Row, likeliest, to_batch, to_tags
from negfocus.paper.settings import Fitted, PaperSettings
from negfocus.paper.tagger import Tagger
from negfocus.paper.training_sets import Inside, TrainingSet
from negfocus.training.checkpoint import restore_checkpoint, save_checkpoint
from negfocus.training.loop import Progress

_JITTER = 4  # words; how unlike the lengths in one batch may be


def fit(
    tagger: Tagger,
    rows: Sequence[Row],
    training_set: TrainingSet,
    settings: PaperSettings,
    checkpoint: Path,
    progress: Progress,
) -> Fitted:
    """Train in place. A run resumed from an epoch's end gives the same weights as an unbroken one."""
    best = copy.deepcopy(tagger)
    both = torch.nn.ModuleList([tagger, best])
    optimizer = torch.optim.Adam(tagger.parameters(), settings.rate, fused=True)
    state = restore_checkpoint(checkpoint, both, optimizer) or {"epochs": 0, "best_epoch": 0, "dev_f1": -1}
    saved_at = time.monotonic()
    while not _is_over(state, training_set, settings):
        epoch = int(state["epochs"])
        torch.manual_seed(settings.seed * 1_000_003 + epoch)
        batches = _batches(rows, training_set.train, settings.batch, random.Random(f"{settings.seed} {epoch}"))
        tagger.train()
        for done, places in enumerate(batches, epoch * len(batches) + 1):
            loss = _loss(tagger, [rows[i] for i in places], [training_set.inside[i] for i in places])
            loss.backward()
            optimizer.step()
            optimizer.zero_grad()
            progress(done, training_set.steps(settings.batch), loss.item())

        state["epochs"] += 1
        found = likeliest(tagger.eval(), [rows[i] for i in training_set.dev])
        if (f1 := round(training_set.measure([training_set.inside[i] for i in training_set.dev], found), 2)) > state[
            "dev_f1"
        ]:
            best.load_state_dict(tagger.state_dict())
            state |= {"best_epoch": state["epochs"], "dev_f1": f1}
        if _is_over(state, training_set, settings) or time.monotonic() - saved_at >= settings.checkpoint_seconds:
            save_checkpoint(checkpoint, both, optimizer, state)
            saved_at = time.monotonic()
    tagger.eval().load_state_dict(best.state_dict())
    return Fitted.model_validate(state)


def _is_over(state: Mapping[str, float], training_set: TrainingSet, settings: PaperSettings) -> bool:
    return state["epochs"] >= min(training_set.epochs, state["best_epoch"] + settings.patience)


def _batches(rows: Sequence[Row], places: Sequence[int], size: int, rng: random.Random) -> list[list[int]]:
    """Of like length, since padding costs as much as words."""
    ordered = sorted(places, key=lambda place: len(rows[place].words) + _JITTER * rng.random())
    batches = [ordered[start : start + size] for start in range(0, len(ordered), size)]
    rng.shuffle(batches)
    return batches


def _loss(tagger: Tagger, rows: Sequence[Row], inside: Inside) -> torch.Tensor:
    batch = to_batch(rows, tagger.device)
    emissions = tagger(batch)
    loss: torch.Tensor = -tagger.crf(emissions, to_tags(inside, emissions), batch.words.mask, reduction="mean")
    return loss
