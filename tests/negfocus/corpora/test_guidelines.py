"""What the docs teach people to write is what the reader takes."""

import json
import re

import pytest

from negfocus.corpora.corrections import to_example
from negfocus.negation import CUE_KINDS, MOODS
from tests.running import ROOT

GUIDELINES = (ROOT / "docs" / "guidelines.md").read_text("utf-8")
[EXAMPLE] = map(
    json.loads, re.findall(r"```json\n(.*?)```", (ROOT / "docs" / "retraining.md").read_text("utf-8"), re.S)
)
NAMES = {name for name in re.findall(r"`([\w-]+)`", GUIDELINES) if name != "cue_kind" and not name.endswith("-")}


def frame(**change):
    [frame] = to_example(EXAMPLE | {"negations": [EXAMPLE["negations"][0] | change]}).frames
    return frame


def test_the_manuals_example_is_read():
    found = frame()
    assert (found.focus.of(EXAMPLE["text"]), found.alternative.kind) == ("today", "contrast")
    assert all(found.mentions[name] for name in ("speaker", "instead"))


@pytest.mark.parametrize("name", sorted(NAMES))
def test_each_label_of_the_guidelines_is_taken(name):
    if name == "V":
        assert frame(focus=name).focus == frame().verb
    elif name.isupper():
        assert frame(roles=[{"label": name, "text": "Trams"}], focus=None).roles[0].label == name
    elif name in CUE_KINDS:
        assert frame(cue_kind=name).cue_kind == name
    elif name in MOODS:
        assert frame(mood=name).mood == name
    else:
        assert frame(alternative={"text": "Trams ran.", "kind": name}).alternative.kind == name


def test_the_guidelines_name_every_kind_and_mood():
    assert NAMES.issuperset([*CUE_KINDS, *MOODS])


@pytest.mark.parametrize(("kind", "examples"), re.findall(r"^\| `(\w+)` \|.*\| (.*\*\*.*) \|$", GUIDELINES, re.M))
def test_the_examples_of_each_kind_have_a_cue_that_negfocus_looks_for(kind, examples):
    for sentence in re.findall(r"\S[^.]*\.", examples.replace("**", "")):
        assert to_example({"text": sentence, "cues": "all", "negations": []}).settled_cues, (kind, sentence)
