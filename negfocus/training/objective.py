"""The joint loss. Each head learns from whichever sentences of a batch are labelled for it."""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional
from torchcrf import CRF

from negfocus.model.inputs import Ints, Speller, batch_candidates, batch_frames, pad
from negfocus.model.network import Network
from negfocus.training.targets import RELATIONS, UNLABELLED, Target

_SYNTAX_WEIGHT = 0.15  # for each word, against 1 for each frame
_CHOICE_WEIGHT = 2.0  # one choice of verb or focus, against a whole tag sequence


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

    def __init__(self, network: Network, speller: Speller, piece_dropout: float) -> None:
        super().__init__()
        self.network = network
        self.parser = _Parser(network.words.norm.normalized_shape[0])
        self._speller = speller
        self._piece_dropout = piece_dropout
        self._mask = speller.tokenizer.token_to_id("[MASK]") or speller.tokenizer.token_to_id("<mask>") or 0

    def forward(self, batch: Sequence[Target]) -> Tensor:
        """The loss, summed over the batch."""
        pieces, *rest = self._tensors(self._speller.batch([target.words for target in batch]))
        # Hiding rare pieces, which come late in a vocabulary, makes the network rely on grammar.
        hidden = (torch.rand(pieces.shape, device=pieces.device) < self._piece_dropout) & (pieces > 2200)
        words, tags = self.network.words(pieces.masked_fill(hidden, self._mask), *rest)
        true_tags, heads, relations = self._tensors(
            pad([getattr(target, name) for target in batch], fill=UNLABELLED) for name in ("tags", "heads", "relations")
        )
        lengths = torch.tensor([len(target.words) for target in batch], device=words.device)
        real = torch.arange(words.shape[1], device=words.device) < lengths[:, None]
        syntax = _entropy(tags, true_tags) + self.parser(words, real, heads, relations)
        loss: Tensor = _SYNTAX_WEIGHT * syntax + self._verbs(batch, words, real) + self._frames(batch, words, real)
        return loss

    def _tensors(self, arrays: Iterable[Ints]) -> list[Tensor]:
        return [torch.from_numpy(array).to(self.parser.head.weight.device) for array in arrays]

    def _verbs(self, batch: Sequence[Target], words: Tensor, real: Tensor) -> Tensor:
        cues = [(row, cue, verbs) for row, target in enumerate(batch) for cue, verbs in target.verbs_of_cues.items()]
        if not cues:
            return words.new_zeros(())
        rows = [row for row, _, _ in cues]
        positions = torch.tensor([cue for _, cue, _ in cues], device=words.device)
        scores = self.network.verbs(words[rows], positions, real[rows].sum(dim=1))
        truth = torch.zeros_like(scores)
        for line, (_, _, verbs) in zip(truth, cues, strict=True):
            line[verbs] = 1
        losses = functional.binary_cross_entropy_with_logits(scores, truth, reduction="none")
        return _CHOICE_WEIGHT * losses[real[rows]].sum()

    def _frames(self, batch: Sequence[Target], words: Tensor, real: Tensor) -> Tensor:
        rows = [row for row, target in enumerate(batch) for _ in target.frames]
        frames = [frame for target in batch for frame in target.frames]
        if not frames:
            return words.new_zeros(())
        words, real = words[rows], real[rows]
        inputs = batch_frames(
            [frame.verb for frame in frames],
            [frame.cue for frame in frames],
            [len(batch[row].words) for row in rows],
            [batch[row].convention for row in rows],
            words.shape[1],
        )
        states, roles, scope, mood = self.network.frames(words, *self._tensors(inputs))
        loss = _entropy(mood, torch.tensor([frame.mood for frame in frames], device=words.device))
        loss = loss + self._sequences(self.network.role_crf, roles, [frame.role_tags for frame in frames], real)
        loss = loss + self._sequences(self.network.scope_crf, scope, [frame.scope_tags for frame in frames], real)
        if chosen := [i for i, frame in enumerate(frames) if frame.focus != UNLABELLED]:
            # The focus head sees the scope that the network predicts, as it will in use.
            predicted = self.network.scope_crf.decode(scope[chosen].detach(), real[chosen])
            candidates = batch_candidates([frames[i].candidates for i in chosen])
            given = self._tensors([pad(predicted, words.shape[1]), *candidates])
            scores = self.network.focus(words[chosen], states[chosen], *given)
            truth = torch.tensor([frames[i].focus for i in chosen], device=words.device)
            loss = loss + _CHOICE_WEIGHT * _entropy(scores, truth)
        return loss

    def _sequences(self, crf: CRF, emissions: Tensor, sequences: Sequence[list[int] | None], real: Tensor) -> Tensor:
        labelled = {row: tags for row, tags in enumerate(sequences) if tags is not None}
        if not labelled:
            return emissions.new_zeros(())
        (tags,) = self._tensors([pad(list(labelled.values()), emissions.shape[1])])
        likelihood: Tensor = crf(emissions[list(labelled)], tags, real[list(labelled)])
        return -likelihood


def _entropy(scores: Tensor, truth: Tensor) -> Tensor:
    return functional.cross_entropy(scores.flatten(0, -2), truth.flatten(), reduction="sum")
