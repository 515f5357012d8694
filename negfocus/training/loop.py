"""The training loop: seeded, and able to go on from its last checkpoint."""

import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import torch

from negfocus.model.inputs import PieceTokenizer, by_length
from negfocus.model.network import Network
from negfocus.training.checkpoint import restore_checkpoint, save_checkpoint
from negfocus.training.objective import Objective
from negfocus.training.settings import Settings
from negfocus.training.targets import Target

Progress = Callable[[int, int, float], None]  # steps done, steps in all, the last step's loss
_WARM_UP = 0.05
_WARM_UP_STEPS = 20  # at least, since Adam's first steps are at full size in every weight


def fit(
    network: Network,
    tokenizer: PieceTokenizer,
    epochs: Sequence[Sequence[Target]],
    settings: Settings,
    checkpoint: Path,
    progress: Progress,
) -> None:
    """Train in place, on the network's device. A resumed run gives the same weights as an unbroken one."""
    torch.manual_seed(settings.seed)
    torch.backends.cuda.matmul.allow_tf32 = True
    objective = Objective(network, tokenizer, settings.piece_dropout).to(network.role_crf.transitions.device).train()
    optimizer = _optimizer(objective, settings)
    peaks = [group["lr"] for group in optimizer.param_groups]
    batches = _batches(epochs, settings)
    saved_at = time.monotonic()
    first = int(restore_checkpoint(checkpoint, objective, optimizer).get("step", 0))
    for step in range(first, len(batches)):
        torch.manual_seed(settings.seed * 1_000_003 + step)
        done, batch = batches[step]
        for group, peak in zip(optimizer.param_groups, peaks, strict=True):
            group["lr"] = peak * min(done / _WARM_UP, (step + 1) / _WARM_UP_STEPS, (1 - done) / (1 - _WARM_UP))
        loss = objective(batch) * 30 / settings.batch_pieces  # about the loss of one sentence
        loss.backward()
        torch.nn.utils.clip_grad_norm_(objective.parameters(), 5.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        network.forbid_invalid_roles()
        if step + 1 == len(batches) or time.monotonic() - saved_at > settings.checkpoint_seconds:
            save_checkpoint(checkpoint, objective, optimizer, {"step": step + 1})
            saved_at = time.monotonic()
        progress(step + 1, len(batches), loss.item())
    network.eval()


def _batches(epochs: Sequence[Sequence[Target]], settings: Settings) -> list[tuple[float, list[Target]]]:
    """Each batch with how far through the epochs it lies, from 0 to 1."""
    rng = random.Random(settings.seed)
    batches = []
    for number, targets in enumerate(epochs):
        sizes = [target.size + rng.random() for target in targets]
        groups = list(by_length(sizes, settings.batch_pieces))
        rng.shuffle(groups)
        batches += [
            ((number + (i + 0.5) / len(groups)) / len(epochs), [targets[position] for position in group])
            for i, group in enumerate(groups)
        ]
    return batches


def _optimizer(objective: Objective, settings: Settings) -> torch.optim.Optimizer:
    transformer = objective.network.words.transformer
    # Frozen, so that words which training never saw stay comparable with those it did.
    transformer.get_input_embeddings().requires_grad_(False)
    pretrained = set(transformer.parameters())
    groups = [
        {"params": [p for p in transformer.parameters() if p.requires_grad], "lr": settings.encoder_rate},
        {"params": [p for p in objective.parameters() if p not in pretrained], "lr": settings.head_rate},
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.05, fused=True)
