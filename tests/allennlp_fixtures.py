"""Tiny models for the real AllenNLP. Whatever uses them skips where its environment is not built."""

import json
import os
import subprocess

import pytest
from filelock import FileLock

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


def made_once(tmp_path_factory, name, make):
    """A folder that all the processes of a test run share."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / name
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            folder.mkdir()
            make(folder)
    return folder


@pytest.fixture(scope="session")
def allennlp_python():
    try:
        return find_python()
    except NegfocusError:
        pytest.skip("AllenNLP's environment is absent: run `make allennlp`, which needs Python 3.10")


@pytest.fixture(scope="session")
def tiny_elmo(allennlp_python, tmp_path_factory):
    """The paths of the options and the weights of a random ELMo, 32 wide."""

    def make(folder):
        (options := folder / "options.json").write_text(json.dumps(ELMO_OPTIONS))
        run_script(allennlp_python, "benchmarks/rivals/random_elmo.py", options, folder / "weights.hdf5")

    folder = made_once(tmp_path_factory, "elmo", make)
    return str(folder / "options.json"), str(folder / "weights.hdf5")


@pytest.fixture(scope="session")
def tiny_archives(allennlp_python, tmp_path_factory):
    """A folder with srl_bert.tar.gz and srl.tar.gz, which know the sentences of make_archives.py by heart."""
    script = "tests/negfocus/paper/allennlp/make_archives.py"
    return made_once(tmp_path_factory, "archives", lambda folder: run_script(allennlp_python, script, folder))
