"""`negfocus data export`."""

import json
import shutil
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from negfocus.corpora.formats import read_corpus
from negfocus.errors import NegfocusError
from negfocus_flows.cli import app
from tests.handmade import BRIDGE, article, negation, write_dataset
from tests.running import ROOT


@pytest.fixture
def export(tmp_path):
    def export(dataset, name, *options):
        arguments = ["data", "export", str(dataset), "--out", str(tmp_path / name), *options]
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return (tmp_path / name).read_text()

    return export


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def verbs(text):
    return [[negation["verb"] for negation in line["negations"]] for line in lines(text)]


def test_a_line_has_words_for_offsets_and_trains_as_it_is(corpus, export, tmp_path):
    lee, bank, fire, *_ = lines(export(corpus, "a.jsonl"))
    assert fire == {
        "text": "The fire was not arson.",
        "previous": "Ann Kim spoke.",
        "next": "It was a faulty heater.",
        "cues": "verbal",
        "doc": "1",
        "negations": [
            {
                "cue": "not",
                "cue_kind": "verbal",
                "verb": "was",
                "focus": "ARG2",
                "confidence": 0.7,
                "roles": [{"label": "ARG1", "text": "The fire"}, {"label": "ARG2", "text": "arson"}],
                "scope": ["The fire was", "arson"],
                "mood": "assert",
                "speaker": "Ann Kim",
                "instead": "a faulty heater",
                "alternative": {"text": "The fire was a faulty heater.", "kind": "contrast"},
            }
        ],
    }
    assert lee["negations"][0]["cue"] == {"text": "not", "span": [10, 13]}
    assert "speaker" not in bank["negations"][0]
    examples = read_corpus("labels", str(tmp_path / "a.jsonl"))
    foci = [frame.focus.of(example.text) for example in examples for frame in example.frames]
    assert foci == ["call", "write", "the café", "arson", "coal", "until May"]


def test_a_compressed_name_gets_a_compressed_file(corpus, tmp_path):
    CliRunner().invoke(app, ["data", "export", corpus, "--out", out := str(tmp_path / "a.jsonl.gz")])
    assert len(list(read_corpus("labels", out))) == 5


def test_each_export_gives_the_next_sentences(corpus, export):
    assert verbs(export(corpus, "a.jsonl", "--count", "2")) == [["call", "write"], ["pay"]]
    [task] = json.loads(export(corpus, "b.json", "--count", "1", "--format", "label-studio"))
    assert task["data"]["text"] == "The fire was not arson."
    with pytest.raises(NegfocusError, match=r"a\.jsonl exists"):
        export(corpus, "a.jsonl")
    assert verbs(export(corpus, "c.jsonl")) == [["sells"], ["reopen"]]
    with pytest.raises(NegfocusError, match="--again starts over"):
        export(corpus, "d.jsonl")
    assert len(verbs(export(corpus, "d.jsonl", "--again"))) == 5


def test_a_dataset_that_cannot_take_a_note_is_exported_with_a_warning(corpus, tmp_path):
    (tmp_path / "out" / "_state").symlink_to("absent")  # permissions would not stop root
    result = CliRunner().invoke(app, ["data", "export", corpus, "--out", str(tmp_path / "a.jsonl")])
    assert "Wrote 5 sentences" in result.stdout and "will give these sentences again" in result.stderr


def test_damage_is_repaired_and_what_would_not_train_is_passed_over(export, tmp_path):
    damaged = negation("⟦ARG0 The caf&eacute;⟧ did⟦NEG n&#39;t⟧ ⟦V open⟧ ⟦ARGM-TMP today⟧.", "ARG0")
    odd = negation("⟦ARG1 It⟧ ⟦NEG nae⟧ ⟦V rained⟧.", "V", confidence=0.1)
    dataset = write_dataset(tmp_path / "out", [article(damaged), article(odd)])
    [line] = lines(export(dataset, "a.jsonl", "--count", "1"))
    [found] = line["negations"]
    assert (line["text"], found["cue"], found["roles"][0]["text"]) == ("The café didn't open today.", "n't", "The café")


@pytest.mark.parametrize("cues", ["all", "verbal"])
def test_a_line_claims_only_what_its_model_looked_for(model, export, tmp_path, cues):
    fields, found = article(replace(BRIDGE, model_version=model.version))
    dataset = write_dataset(tmp_path / "out", [(fields | {"stages": f"cues={cues} text=1"}, found)])
    [line], config = lines(export(dataset, "a.jsonl")), model.annotator.parser.config
    assert line["cues"] == (cues if "lexical" in config.cue_kinds else "verbal")
    assert ("speaker" in line["negations"][0]) == bool(config.context)


def test_rows_of_format_1_train_without_their_templates(export, tmp_path):
    exported = lines(export(shutil.copytree(ROOT / "tests" / "format-1", tmp_path / "out"), "a.jsonl"))
    assert not any({"speaker", "alternative"} & set(one) for line in exported for one in line["negations"])
    assert len(list(read_corpus("labels", str(tmp_path / "a.jsonl")))) == len(exported) > 0
