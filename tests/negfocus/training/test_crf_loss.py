import pytest
import torch
from torchcrf import CRF

from negfocus.training.crf_loss import crf_loss


@pytest.mark.parametrize("words", [1, 2, 3, 6, 37])
def test_loss_and_gradient_are_those_of_pytorch_crf(words):
    torch.manual_seed(words)
    crf, emissions = CRF(5, batch_first=True), (6 * torch.randn(4, words, 5)).requires_grad_()
    tags, real = torch.randint(5, (4, words)), torch.arange(words) < torch.randint(1, words + 1, (4, 1))
    ours, theirs = crf_loss(crf, emissions, tags, real), -crf(emissions, tags, real, reduction="none")
    torch.testing.assert_close(ours, theirs, atol=1e-3, rtol=1e-4)
    gradients = (torch.autograd.grad(loss.sum(), emissions)[0] for loss in (ours, theirs))
    torch.testing.assert_close(*gradients, atol=1e-3, rtol=1e-3)
