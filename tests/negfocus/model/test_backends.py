from itertools import product

import pytest
import torch

import negfocus
from negfocus.corpora import PACKAGED
from negfocus.corpora.labels import read_labels
from negfocus.model.gpu_backend import GpuBackend

SENTENCES = [example.passage for example in read_labels(str(PACKAGED / "written-held-out.jsonl.gz"))][:120]
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")


def decisions(model, sentences=SENTENCES):
    return [
        [
            (a.verb, a.roles, a.scope, a.mood, a.focus.words, a.speaker.is_reported and a.speaker.mention)
            for a in analyses
        ]
        for analyses in model.annotator.analyse(sentences)
    ]


@pytest.fixture(scope="module")
def plain():
    return decisions(negfocus.load(device="cpu-float"))


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_gpu)])
def test_the_tuned_path_agrees_with_plain_torch(plain, device):
    tuned = decisions(negfocus.load(device=device))
    assert sum(map(len, plain)) > 100
    assert sum(one == other for one, other in zip(plain, tuned, strict=True)) >= 0.93 * len(plain)


def test_a_sentence_gets_the_same_result_alone_and_in_a_batch(model):
    together = model.annotator.analyse(SENTENCES[:40])
    alone = [model.annotator.analyse([sentence])[0] for sentence in SENTENCES[:40]]
    for one, other in zip(sum(together, []), sum(alone, []), strict=True):  # noqa: RUF017
        assert (one.roles, one.scope, one.focus.words) == (other.roles, other.scope, other.focus.words)
        assert one.focus.confidence == pytest.approx(other.focus.confidence, abs=2e-4)


def gpu_path(room=1000):
    """The GPU's back end on a CPU that overflows above `room` rows, and the shapes that its encoder was given."""
    model, shapes = negfocus.load(device="cpu-float"), []
    network = model.annotator.system.backend._network
    model.annotator.system.backend = GpuBackend(network, "cpu")

    def overflow(module, inputs):
        shapes.append(tuple(inputs[0].shape))
        if len(inputs[0]) > room:
            raise torch.OutOfMemoryError("CUDA out of memory")

    network.words.register_forward_pre_hook(overflow)
    return model, shapes


def test_the_gpu_path_pads_to_few_shapes_and_changes_no_result(plain):
    model, shapes = gpu_path()
    model.annotator.system.backend.batch_pieces = 200  # enough batches for both lanes
    assert decisions(model, SENTENCES[:50]) == plain[:50]
    assert len(shapes) > 3
    assert set(shapes) <= set(product((8, 16, 24), (16, 32, 48)))


def test_a_batch_that_does_not_fit_is_halved(plain):
    model, shapes = gpu_path(room=8)
    assert decisions(model, SENTENCES[:30]) == plain[:30]
    assert [rows for rows, _ in shapes[:3]] == [32, 16, 8]


def test_one_sentence_that_does_not_fit_is_an_error():
    with pytest.raises(MemoryError):
        gpu_path(room=0)[0].annotator.analyse(SENTENCES[:2])


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")
def test_cuda_without_a_gpu_is_an_error():
    with pytest.raises(negfocus.NegfocusError, match="sees no GPU"):
        negfocus.load(device="cuda")
