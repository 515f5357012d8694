"""`negfocus --version`, `models`, `models diff` and `data label`."""

import json
import lzma
import shutil
from dataclasses import replace
from importlib.metadata import version

import pytest
from typer.testing import CliRunner

from negfocus.corpora.formats import read_corpus
from negfocus.errors import NegfocusError
from negfocus.model.files import SHIPPED, Manifest
from negfocus_flows.cli import app
from negfocus_storage.registry import Registry

TEXTS = {"a": "Rain fell. The plant won't reopen until March.\x1b[2J", "b": "It rained.", "c": "Lee did not call."}


def invoke(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


@pytest.fixture
def news(tmp_path):
    (path := tmp_path / "news.jsonl").write_text("\n".join(json.dumps({"id": i, "text": TEXTS[i]}) for i in TEXTS))
    return path


@pytest.fixture(scope="module")
def other(tmp_path_factory):
    """A registry, and a version in it that takes every statement for a question."""
    folder = shutil.copytree(SHIPPED, tmp_path_factory.mktemp("other") / "model")
    manifest = Manifest.read(folder)
    first, second, *rest = manifest.config.moods
    replace(manifest, config=replace(manifest.config, moods=(second, first, *rest))).write(folder)
    registry = Registry(str(folder.parent / "registry"))
    registry.register(name := registry.store(folder).version, {"scores": {}, "started_from": "shipped"})
    return registry.url, name


def test_the_version_is_the_packages():
    assert invoke("--version").stdout == f"negfocus {version('negfocus')}\n"


def test_the_list_of_models_begins_with_the_shipped_one(other, model):
    records = json.loads(invoke("models", "--json", "--registry", other[0]).stdout)
    assert [(record["version"], record["shipped"], record["current"]) for record in records] == [
        (model.version, True, True),
        (other[1], False, False),
    ]


def test_diff_shows_the_rows_on_which_two_models_differ(other, news):
    news.write_text(f"{news.read_text()}\nnot JSON\n")
    diff = ["models", "--registry", other[0], "diff", "shipped", other[1], news]
    result = invoke(*diff, "--columns", "mood,focus")
    assert (
        "c: Lee did not call.\n  not → call\n    mood         A: assert\n                 B: question\n"
        in result.stdout
    )
    assert result.stdout.endswith("differ on 2 of 2 negations in 3 articles: mood 2.\n") and "\x1b" not in result.stdout
    assert "line 4" in result.stderr
    [row] = json.loads(invoke(*diff, "--json", "--limit", 1).stdout)
    assert (row["doc_id"], row["differ"][0], row["a"]["mood"], row["b"]["mood"]) == ("a", "mood", "assert", "question")


def test_a_model_does_not_differ_from_itself(news):
    assert invoke("models", "diff", "shipped", SHIPPED, news).stdout.endswith("0 of 2 negations in 3 articles.\n")


def test_a_models_labels_hold_no_text_and_find_their_sentences(news, model, tmp_path):
    invoke("data", "label", news, "--model", "shipped", "--out", out := tmp_path / "taught.jsonl.xz")
    examples = read_corpus("labels", str(out), [str(news)])
    assert [(frame.verb.of(one.text), frame.focus.of(one.text)) for one in examples for frame in one.frames] == [
        (negation.verb, negation.focus_text) for own in model.annotate(TEXTS.values()) for negation in own
    ]
    assert b"reopen" not in lzma.decompress(out.read_bytes())
    with pytest.raises(NegfocusError, match="exists"):
        invoke("data", "label", news, "--out", out)
