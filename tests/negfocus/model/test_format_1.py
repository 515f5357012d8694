"""The model of the first release, from the repository's history, against the rows that it gave then."""

import json
import subprocess
from pathlib import Path

import pytest

import negfocus
from tests.running import ROOT

RELEASED = "3a22a5b:negfocus/model/shipped"
CASES = [json.loads(line) for line in Path(__file__).with_name("format-1-rows.jsonl").read_bytes().splitlines()]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    def git(*arguments):
        return subprocess.run(["git", "-C", ROOT, *arguments], capture_output=True, check=True).stdout

    folder = tmp_path_factory.mktemp("released")
    try:
        names = git("ls-tree", "--name-only", RELEASED).decode().split()
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("the repository's history is absent")
    for name in names:
        (folder / name).write_bytes(git("show", f"{RELEASED}/{name}"))
    return folder


@pytest.mark.parametrize("device", ["cpu", "cpu-float"])
def test_it_gives_the_rows_that_it_gave(folder, device):
    found = negfocus.load(folder, device=device).annotate([case["text"] for case in CASES])
    for negations, case in zip(found, CASES, strict=True):
        for negation, expected in zip(negations, case["rows"], strict=True):
            confidence = pytest.approx(expected["focus_confidence"], abs=0.1)  # processors round 8 bits differently
            assert {name: negation.to_row()[name] for name in expected} == expected | {"focus_confidence": confidence}
            assert (negation.cue_kind, negation.speaker, negation.instead) == ("verbal", None, None)
