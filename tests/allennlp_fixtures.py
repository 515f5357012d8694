"""Tiny models for the real AllenNLP. Whatever uses them skips where its environment is not built."""

import json
import subprocess

import pytest

from negfocus.errors import NegfocusError
from negfocus.paper.allennlp.process import find_python
from tests.running import ROOT

ELMO_OPTIONS = {
    "lstm": {
        "use_skip_connections": True,
        "projection_dim": 16,
        "dim": 32,
        "n_layers": 2,
        "cell_clip": 3,
        "proj_clip": 3,
    },
    "char_cnn": {
        "activation": "relu",
        "filters": [[1, 8], [2, 8], [3, 16]],
        "n_highway": 1,
        "embedding": {"dim": 8},
        "n_characters": 262,
        "max_characters_per_token": 50,
    },
}


def run_script(python, script, *arguments):
    result = subprocess.run([python, "-I", ROOT / script, *arguments], capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stderr


@pytest.fixture(scope="session")
def allennlp_python():
    try:
        return find_python()
    except NegfocusError:
        pytest.skip("AllenNLP's environment is absent: run `make allennlp`, which needs Python 3.10")


@pytest.fixture(scope="session")
def tiny_elmo(allennlp_python, tmp_path_factory):
    """The paths of the options and the weights of a random ELMo, 32 wide."""
    folder = tmp_path_factory.mktemp("elmo")
    options, weights = folder / "options.json", folder / "weights.hdf5"
    options.write_text(json.dumps(ELMO_OPTIONS))
    run_script(allennlp_python, "benchmarks/rivals/random_elmo.py", options, weights)
    return str(options), str(weights)


@pytest.fixture(scope="session")
def tiny_archives(allennlp_python, tmp_path_factory):
    """A folder with srl_bert.tar.gz and srl.tar.gz, which know the sentences of make_archives.py by heart."""
    folder = tmp_path_factory.mktemp("archives")
    run_script(allennlp_python, "tests/negfocus/paper/allennlp/make_archives.py", folder)
    return folder
