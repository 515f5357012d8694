import os
import signal

import numpy as np
import psutil
import pytest

from negfocus.errors import NegfocusError
from negfocus.paper.allennlp.elmo import Elmo
from negfocus.paper.allennlp.process import VARIABLE
from tests.running import all_gone

SENTENCES = [["The", "bank", "did", "not", "lend"], [], ["A", "bank", "by", "the", "Süd", "river", "😀"], ["No"]]


@pytest.fixture(scope="module")
def elmo(tiny_elmo, allennlp_python, tmp_path_factory):
    """Started through a wrapper that prints, as libraries do."""
    (noisy := tmp_path_factory.mktemp("noisy") / "python").write_text(
        f"#!/bin/sh\necho '{{\"result\": 7}}'\nexec '{allennlp_python}' \"$@\"\n"
    )
    noisy.chmod(0o755)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(VARIABLE, str(noisy))
        return Elmo(*tiny_elmo, threads=1)


def test_each_word_gets_a_vector_that_depends_on_its_sentence(elmo):
    vectors = elmo.embed(SENTENCES)
    assert elmo.width == 32 and [own.shape for own in vectors] == [(5, 32), (0, 32), (7, 32), (1, 32)]
    assert all(own.dtype == np.float32 and np.isfinite(own).all() for own in vectors)
    assert np.abs(vectors[0][1] - vectors[2][1]).max() > 0.01


def test_a_vector_depends_on_no_other_sentence(elmo):
    for together, sentence in zip(elmo.embed(SENTENCES), SENTENCES, strict=True):
        np.testing.assert_allclose(elmo.embed([sentence])[0], together, atol=1e-5)


def test_a_killed_process_fails_one_call_and_is_replaced(elmo):
    before, killed = elmo.embed(SENTENCES)[0], psutil.Process(elmo._process.pid)
    os.kill(killed.pid, signal.SIGKILL)
    with pytest.raises(NegfocusError, match=r"AllenNLP's process .* was ended by signal 9"):
        elmo.embed(SENTENCES)
    np.testing.assert_array_equal(elmo.embed(SENTENCES)[0], before)
    assert elmo._process.pid != killed.pid and all_gone([killed])


def test_a_failed_call_leaves_the_process_running(elmo):
    pid = elmo._process.pid
    with pytest.raises(NegfocusError, match="AllenNLP failed while running ELMo"):
        elmo.embed([[7]])
    assert elmo.embed([["Yes"]])[0].shape == (1, 32) and elmo._process.pid == pid


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(NegfocusError, match=r"There is no file .*options\.json"):
        Elmo(str(tmp_path / "options.json"), str(tmp_path / "weights.hdf5"))
