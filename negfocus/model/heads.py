"""The light networks that read the encoder's word vectors."""

import torch
from torch import Tensor, nn

from negfocus.model.config import Config

MASKED = -1e4  # finite in half precision


def positions_in(words: Tensor) -> Tensor:
    return torch.arange(words.shape[1], device=words.device)[None, :]


def pick(vectors: Tensor, positions: Tensor) -> Tensor:
    """From (rows, words, width) and (rows, n), the chosen vectors as (rows, n, width)."""
    offsets = torch.arange(vectors.shape[0], device=vectors.device)[:, None] * vectors.shape[1]
    return nn.functional.embedding(positions + offsets, vectors.flatten(0, 1))


def pool_pieces(pieces: Tensor, first: Tensor, last: Tensor) -> Tensor:
    """A word's vector is the mean of its first and last piece: the stem and the inflection."""
    return (pick(pieces, first) + pick(pieces, last)) / 2


class _Relative(nn.Module):
    """Each word as seen from one word of its sentence."""

    def __init__(self, width: int, size: int, reach: int) -> None:
        super().__init__()
        self.reach = reach
        self.word = nn.Linear(width, size)
        self.anchor = nn.Linear(width, 2 * size)
        self.distance = nn.Embedding(2 * reach + 1, size)
        nn.init.normal_(self.distance.weight, std=0.2)

    def forward(self, words: Tensor, anchor: Tensor) -> Tensor:
        shift, gate = self.anchor(pick(words, anchor[:, None])).chunk(2, dim=-1)
        distance = (positions_in(words) - anchor[:, None]).clamp(-self.reach, self.reach) + self.reach
        seen: Tensor = self.word(words) * (1 + gate.tanh()) + shift + self.distance(distance)
        return seen


class BiLstm(nn.Module):
    """A BiLSTM that padding cannot reach. Reversing each row is faster than packing, and exports to ONNX."""

    def __init__(self, width: int, size: int) -> None:
        super().__init__()
        self.ahead = nn.LSTM(width, size // 2, batch_first=True)
        self.back = nn.LSTM(width, size // 2, batch_first=True)

    def forward(self, words: Tensor, length: Tensor) -> Tensor:
        mirror = (length[:, None] - 1 - positions_in(words)).clamp(min=0)
        return torch.cat([self.ahead(words)[0], pick(self.back(pick(words, mirror))[0], mirror)], dim=-1)


class VerbHead(nn.Module):
    """Scores each word as a verb that the cue negates. A cue may have none, or several."""

    def __init__(self, width: int, config: Config) -> None:
        super().__init__()
        size = config.verb_size
        self.relative = _Relative(width, size, config.reach)
        self.context = BiLstm(size, size)
        self.score = nn.Sequential(nn.Linear(2 * size, 64), nn.GELU(), nn.Linear(64, 1))

    def forward(self, words: Tensor, cue: Tensor, length: Tensor) -> Tensor:
        seen = self.relative(words, cue)
        scores: Tensor = self.score(torch.cat([seen, self.context(seen, length)], dim=-1))
        return scores[..., 0] - 3  # (cues, words); nearly every word is no such verb


class FrameHead(nn.Module):
    """Reads a sentence from one verb's point of view, for its roles, scope and mood."""

    def __init__(self, width: int, config: Config, dropout: float) -> None:
        super().__init__()
        size = config.frame_size
        self.relative = _Relative(width, size, config.reach)
        self.cue = nn.Embedding(2, size)
        self.convention = nn.Embedding(len(config.conventions), size)
        nn.init.normal_(self.cue.weight, std=0.2)
        nn.init.zeros_(self.convention.weight)
        self.layers = nn.ModuleList(BiLstm(size, size) for _ in range(2))
        self.norms = nn.ModuleList(nn.LayerNorm(size) for _ in range(2))
        self.dropout = nn.Dropout(dropout)
        self.roles = nn.Linear(size, 1 + 2 * len(config.roles))
        self.scope = nn.Linear(size, 2)
        self.mood = nn.Sequential(nn.Linear(2 * size, 64), nn.GELU(), nn.Linear(64, len(config.moods)))

    def forward(
        self, words: Tensor, verb: Tensor, cue: Tensor, length: Tensor, convention: Tensor
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """States (frames, words, size), role and scope emissions (frames, words, tags), and mood (frames, moods)."""
        states = self.relative(words, verb) + self.cue(cue) + self.convention(convention)[:, None]
        for layer, norm in zip(self.layers, self.norms, strict=True):
            states = self.dropout(norm(states + 4 * layer(states, length)))
        padding = (positions_in(words) >= length[:, None])[..., None]
        clause = states.masked_fill(padding, MASKED).amax(dim=1)
        mood = self.mood(torch.cat([pick(states, verb[:, None])[:, 0], clause], dim=-1))
        return states, self.roles(states), self.scope(states), mood


class FocusHead(nn.Module):
    """Chooses among the verb and its whole roles, knowing the predicted scope and each candidate's rivals."""

    def __init__(self, width: int, config: Config, dropout: float) -> None:
        super().__init__()
        size = config.focus_size
        self.word = nn.Linear(width + config.frame_size, size)
        self.scope = nn.Embedding(2, size)
        self.label = nn.Embedding(len(config.roles) + 1, size)
        nn.init.normal_(self.scope.weight, std=0.2)
        nn.init.normal_(self.label.weight, std=0.5)
        self.salience = nn.Linear(size, 1)
        self.span = nn.Linear(4 * size, size)
        self.own = nn.Linear(size, size)
        self.rival = nn.Linear(size, size)
        self.dropout = nn.Dropout(dropout)
        self.score = nn.Sequential(nn.Linear(2 * size, size), nn.GELU(), nn.Linear(size, 1))

    def forward(
        self, words: Tensor, states: Tensor, scope: Tensor, start: Tensor, end: Tensor, label: Tensor
    ) -> Tensor:
        seen = nn.functional.gelu(self.word(torch.cat([words, states], dim=-1)) + self.scope(scope))
        positions = positions_in(words)[:, None]
        outside = (positions < start[..., None]) | (positions >= end[..., None])  # (frames, candidates, words)
        weights = self.salience(seen).transpose(1, 2).expand_as(outside).masked_fill(outside, MASKED).softmax(dim=-1)
        first, last = pick(seen, start), pick(seen, (end - 1).clamp(min=0))
        spans = self.span(self.dropout(torch.cat([weights @ seen, first, last, first[:, :1].expand_as(first)], dim=-1)))
        spans = spans + self.label(label)
        pairs = nn.functional.gelu(self.own(spans)[:, :, None] + self.rival(spans)[:, None])
        rivals = pairs.masked_fill((end == 0)[:, None, :, None], MASKED).amax(dim=2)
        scores: Tensor = self.score(self.dropout(torch.cat([spans, rivals], dim=-1)))[..., 0]
        return scores.masked_fill(end == 0, MASKED)  # (frames, candidates)
