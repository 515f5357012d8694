import os
import sys

import psutil
import pytest

from negfocus.errors import NegfocusError
from negfocus.paper.allennlp.process import VARIABLE, Process
from tests.running import all_gone, eventually, started


@pytest.mark.parametrize(
    ("python", "message"),
    [
        ("nowhere/python", f"environment is missing: {VARIABLE} is nowhere/python, which is not a program"),
        (sys.executable, r"cannot import AllenNLP \(ModuleNotFoundError: No module named 'allennlp'\)"),
        ("false", r"ended with status 1 \(it printed nothing\)"),
    ],
)
def test_a_wrong_environment_gives_the_way_out(monkeypatch, python, message):
    monkeypatch.setenv(VARIABLE, python)
    with pytest.raises(NegfocusError, match=f"{message}. Run `make allennlp`"):
        Process("ELMo", "elmo", 1)


def test_the_process_ends_with_a_killed_parent_even_while_it_is_busy(allennlp_python, tmp_path):
    os.mkfifo(options := tmp_path / "options.json")  # reading it never ends, so neither does loading
    code = f"import negfocus.paper.allennlp.process as p; p.Process('ELMo', 'elmo', 1, options='{options}', weights='')"

    def opened_by_the_child():
        try:
            return os.fdopen(os.open(options, os.O_WRONLY | os.O_NONBLOCK), "wb")
        except OSError:
            assert parent.poll() is None, (tmp_path / "log").read_text()

    with started("python", "-c", code, log=tmp_path / "log") as parent, eventually(opened_by_the_child):
        (child,) = psutil.Process(parent.pid).children()
        parent.kill()
        assert all_gone([child])
