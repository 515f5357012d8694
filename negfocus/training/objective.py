"""The joint loss. Each head learns from whichever sentences of a batch are labelled for it."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional
from torchcrf import CRF

from negfocus.model.inputs import PieceTokenizer, batch_candidates, batch_frames, pad
from negfocus.model.network import Network
from negfocus.training.context_targets import UNLABELLED
from negfocus.training.crf_loss import crf_loss
from negfocus.training.targets import RELATIONS, FrameTarget, Target

_SYNTAX_WEIGHT = 0.15  # for each word, against 1 for each frame
_CHOICE_WEIGHT = 2.0  # one choice of verb or focus, against a whole tag sequence
_CONTEXT_WEIGHT = 0.5  # for each end of a span, and each word's edit


class _Parser(nn.Module):
    """Dependency parsing as a side task: it teaches the encoder where constituents end, and is not shipped."""

    def __init__(self, width: int, size: int = 128) -> None:
        super().__init__()
        self.child, self.head = nn.Linear(width, size), nn.Linear(width, size)
        self.distance = nn.Embedding(21, 1)
        nn.init.zeros_(self.distance.weight)
        self.relation = nn.Linear(width, len(RELATIONS))

    def forward(self, words: Tensor, real: Tensor, heads: Tensor, relations: Tensor) -> Tensor:
        positions = torch.arange(words.shape[1], device=words.device)
        arcs = self.child(words) @ self.head(words).transpose(1, 2) / self.child.out_features**0.5
        arcs = arcs + 4 * self.distance((positions[None] - positions[:, None]).clamp(-10, 10) + 10)[..., 0]
        return _entropy(arcs.masked_fill(~real[:, None], -1e4), heads) + _entropy(self.relation(words), relations)


class Objective(nn.Module):
    """The network with what only training needs."""

    def __init__(self, network: Network, tokenizer: PieceTokenizer, piece_dropout: float) -> None:
        super().__init__()
        self.network = network
        self.parser = _Parser(network.words.width)
        self._tokenizer = tokenizer
        self._piece_dropout = piece_dropout
        self._mask = tokenizer.source.token_to_id("[MASK]") or tokenizer.source.token_to_id("<mask>") or 0

    def forward(self, batch: Sequence[Target]) -> Tensor:
        """The loss, summed over the batch."""
        pieces, *rest = self._tensors(self._tokenizer.batch([target.words for target in batch]))
        words, tags = self.network.words(self._with_gaps(pieces), *rest)
        true_tags, heads, relations = self._tensors(
            pad([getattr(target, name) for target in batch], fill=UNLABELLED) for name in ("tags", "heads", "relations")
        )
        (lengths,) = self._tensors([np.array([len(target.words) for target in batch])])
        real = torch.arange(words.shape[1], device=words.device) < lengths[:, None]
        syntax = _entropy(tags, true_tags) + self.parser(words, real, heads, relations)
        loss: Tensor = _SYNTAX_WEIGHT * syntax + self._verbs(batch, words, real) + self._frames(batch, words, real)
        return loss

    def _with_gaps(self, pieces: Tensor) -> Tensor:
        """Hiding rare pieces, which come late in a vocabulary, makes the network rely on grammar."""
        hidden = (torch.rand(pieces.shape, device=pieces.device) < self._piece_dropout) & (pieces > 2200)
        return pieces.masked_fill(hidden, self._mask)

    def _tensors(self, arrays: Iterable[NDArray[Any]]) -> list[Tensor]:
        return [torch.from_numpy(array).to(self.parser.head.weight.device, non_blocking=True) for array in arrays]

    def _verbs(self, batch: Sequence[Target], words: Tensor, real: Tensor) -> Tensor:
        cues = [(row, cue, verbs) for row, target in enumerate(batch) for cue, verbs in target.verbs_of_cues.items()]
        if not cues:
            return words.new_zeros(())
        truth = np.zeros((len(cues), words.shape[1]), dtype=np.float32)
        for line, (_, _, verbs) in zip(truth, cues, strict=True):
            line[verbs] = 1
        rows, positions, wanted = self._tensors([*np.array([cue[:2] for cue in cues]).T.copy(), truth])
        scores = self.network.verbs(words[rows], positions, real[rows].sum(dim=1))
        losses = functional.binary_cross_entropy_with_logits(scores, wanted, reduction="none")
        return _CHOICE_WEIGHT * (losses * real[rows]).sum()

    def _frames(self, batch: Sequence[Target], words: Tensor, real: Tensor) -> Tensor:
        owners = [row for row, target in enumerate(batch) for _ in target.frames]
        frames = [frame for target in batch for frame in target.frames]
        if not frames:
            return words.new_zeros(())
        inputs = batch_frames(
            [frame.verb for frame in frames],
            [frame.cue for frame in frames],
            [len(batch[row].words) for row in owners],
            [batch[row].convention for row in owners],
            words.shape[1],
        )
        rows, moods = self._tensors([np.array(owners), np.array([frame.mood for frame in frames])])
        words, real = words[rows], real[rows]
        states, roles, scope, mood = self.network.frames(words, *self._tensors(inputs))
        loss = _entropy(mood, moods)
        loss = loss + self._sequences(self.network.role_crf, roles, [frame.role_tags for frame in frames], real)
        loss = loss + self._sequences(self.network.scope_crf, scope, [frame.scope_tags for frame in frames], real)
        loss = loss + self._focus(frames, words, states, scope.argmax(dim=-1) * real)
        return loss + self._context([batch[row] for row in owners], frames, words, states)

    def _sequences(self, crf: CRF, emissions: Tensor, sequences: Sequence[list[int] | None], real: Tensor) -> Tensor:
        labelled = {row: tags for row, tags in enumerate(sequences) if tags is not None}
        if not labelled:
            return emissions.new_zeros(())
        rows, tags = self._tensors([np.array(list(labelled)), pad(list(labelled.values()), emissions.shape[1])])
        return crf_loss(crf, emissions[rows], tags, real[rows]).sum()

    def _focus(self, frames: Sequence[FrameTarget], words: Tensor, states: Tensor, scope: Tensor) -> Tensor:
        """The head sees the scope that the network predicts, as it will in use."""
        chosen = {row: frame for row, frame in enumerate(frames) if any(frame.focus)}
        if not chosen:
            return words.new_zeros(())
        candidates = batch_candidates([frame.candidates for frame in chosen.values()], self.network.config.roles)
        odds = np.zeros(candidates.start.shape, dtype=np.float32)
        for line, frame in zip(odds, chosen.values(), strict=True):
            line[: len(frame.focus)] = frame.focus
        rows, wanted, *given = self._tensors([np.array(list(chosen)), odds, *candidates])
        scores = self.network.focus(words[rows], states[rows], scope[rows], *given)
        return _CHOICE_WEIGHT * functional.cross_entropy(scores, wanted, reduction="sum")

    def _context(
        self, owners: Sequence[Target], frames: Sequence[FrameTarget], words: Tensor, states: Tensor
    ) -> Tensor:
        chosen = [
            (row, frame.verb, owner.context, frame.context)
            for row, (owner, frame) in enumerate(zip(owners, frames, strict=True))
            if frame.context and owner.context is not None
        ]
        if not chosen:
            return words.new_zeros(())
        numbers, verbs, passages, targets = zip(*chosen, strict=True)
        lengths = list(map(len, passages))
        columns = np.zeros((3, len(chosen), max(lengths)), dtype=np.int64)
        edits = np.full((2, *columns.shape[1:]), UNLABELLED)
        for i, (passage, target) in enumerate(zip(passages, targets, strict=True)):
            columns[:, i, : len(passage)] = passage.T
            if target.edits is not None:
                edits[:, i, : len(passage)] = target.edits.T
        labels = ([getattr(target, name) for target in targets] for name in ("kind", "kinds", "pointers"))
        rows, verb, length, kind, kinds, pointers = self._tensors(map(np.array, (numbers, verbs, lengths, *labels)))
        pieces, traits, own, actions, insertions = self._tensors([*columns, *edits])
        scores = self.network.context.score(
            words[rows], states[rows], verb, self._with_gaps(pieces), traits, own, length, kind
        )
        each = (
            _entropy(scores.pointers, pointers)
            + _entropy(scores.actions, actions)
            + _entropy(scores.insertions, insertions)
        )
        return _CONTEXT_WEIGHT * each + functional.cross_entropy(scores.kinds, kinds, reduction="sum")


def _entropy(scores: Tensor, truth: Tensor) -> Tensor:
    return functional.cross_entropy(scores.flatten(0, -2), truth.flatten(), reduction="sum")
