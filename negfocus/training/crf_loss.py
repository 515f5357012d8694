"""A CRF's loss in a few large operations. pytorch-crf takes a step for each word, which leaves a GPU idle."""

import torch
from torch import Tensor
from torchcrf import CRF

_TINY = 1e-30


def crf_loss(crf: CRF, emissions: Tensor, tags: Tensor, real: Tensor) -> Tensor:
    """The negative log likelihood of each row's tags, as (rows,). `real` marks the words before a row's padding."""
    last = tags.gather(1, real.sum(dim=1, keepdim=True) - 1)[:, 0]
    path = (emissions.gather(2, tags[..., None])[..., 0] * real).sum(dim=1)
    path = path + (crf.transitions[tags[:, :-1], tags[:, 1:]] * real[:, 1:]).sum(dim=1)
    path = path + crf.start_transitions[tags[:, 0]] + crf.end_transitions[last]

    # The sum over all paths is a product of one matrix for each word, and neighbours are multiplied side by side.
    peaks = emissions.detach().amax(dim=2, keepdim=True)
    weights, identity = (emissions - peaks).exp(), torch.eye(crf.num_tags, device=emissions.device)
    steps = torch.where(real[:, 1:, None, None], crf.transitions.exp() * weights[:, 1:, None], identity)
    total, reached = (peaks[..., 0] * real).sum(dim=1), (crf.start_transitions.exp() * weights[:, 0])[:, None]
    while steps.shape[1]:
        if steps.shape[1] % 2:
            reached, steps = reached @ steps[:, 0], steps[:, 1:]
            scale = reached.detach().amax(dim=(1, 2)) + _TINY
            reached, total = reached / scale[:, None, None], total + scale.log()
        left, right = steps.unflatten(1, (steps.shape[1] // 2, 2)).unbind(dim=2)
        steps = left @ right
        scale = steps.detach().amax(dim=(2, 3)) + _TINY
        steps, total = steps / scale[..., None, None], total + scale.log().sum(dim=1)
    loss: Tensor = total + (reached[:, 0] @ crf.end_transitions.exp() + _TINY).log() - path
    return loss
