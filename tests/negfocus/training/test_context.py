"""A small network learns the other kinds of cue and the context head, and can then teach them."""

import json
import re

import pytest

import negfocus
from negfocus.alternatives.edits import apply_edits, likeliest_edits
from negfocus.corpora.labels import read_labels
from negfocus.model.context import context_words
from negfocus.model.files import SHIPPED
from negfocus.retraining import train_model
from negfocus.scoring.negations import score_model
from negfocus.training.gather import Data
from negfocus.training.recipe import Recipe
from negfocus.training.teaching import label_articles
from tests.tiny import save_tiny_encoder


def line(marked, previous="", following="", **fields):
    """`marked` gives the roles and the verb as [LABEL words], the focus with a star, and the cue in <>."""
    text, spans = "", {}
    for plain, label, words in re.findall(r"([^\[]*)(?:\[(\S+) ([^]]*)\])?", marked):
        text += plain
        spans[label] = [len(re.sub("[<>]", "", text)), len(re.sub("[<>]", "", text + words))]
        text += words
    cue, verb, _ = [text.index("<"), text.index(">") - 1], spans.pop("V"), spans.pop("")
    roles = [{"label": label.rstrip("*"), "span": span} for label, span in spans.items()]
    focus = next(i for i, label in enumerate(spans) if label.endswith("*"))
    negation = {"cue": cue, "verb": verb, "roles": roles, "scope": [verb], "focus": focus, "mood": "assert"}
    negation |= {"speaker": None, "instead": None, "alternative": None} | fields
    return {
        "text": re.sub("[<>]", "", text),
        "previous": previous,
        "next": following,
        "cues": "all",
        "negations": [negation],
    }


LINES = [
    line(
        "[ARG1 It] [V is] <not> [ARG2* a tax].",
        "",
        "It is a fee.",
        instead="a fee",
        alternative={"text": "It is a fee.", "kind": "contrast"},
    ),
    line(
        "[ARG0 Mills] <no longer> [V sells] [ARG1* coal].",
        alternative={"text": "Mills used to sell coal.", "kind": "temporal"},
    ),
    line(
        "[ARG0 Ports] <no longer> [V take] [ARG1* cash].",
        alternative={"text": "Ports used to take cash.", "kind": "temporal"},
    ),
    line(
        "[ARG1* <Not> all shops] [V reopened].",
        '"It was slow," the mayor said.',
        cue_kind="argument",
        speaker="the mayor",
    ),
    line("[ARG0 The bank] <refused> to [V name] [ARG1* the buyer]."),
]


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    (path := tmp_path_factory.mktemp("labels") / "labels.jsonl").write_text("\n".join(map(json.dumps, LINES)))
    return list(read_labels(str(path)))


@pytest.fixture(scope="module", params=[16, 0], ids=["student", "teacher"])
def trained(request, examples, tmp_path_factory):
    work = tmp_path_factory.mktemp("work")
    recipe = Recipe(
        encoder=save_tiny_encoder(work / "encoder"),
        stages=[{"epochs": 120, "shares": {}}],
        shape={"frame_size": 32, "context_size": 32, "context_embedding": request.param},
        settings={"head_rate": 1e-2, "dropout": 0, "piece_dropout": 0, "damage": 0},
    )
    return negfocus.load(train_model(recipe, Data(own=examples), SHIPPED, "cpu", work, lambda *_: None))


def test_it_learns_kinds_speakers_and_what_holds_instead(trained, examples):
    scores = score_model(trained.annotator, examples).scores()
    assert {scores[name] for name in ("detection_f1", "other_detection_f1", "speaker_f1", "instead_f1")} == {100}


def test_it_learns_to_edit(trained, examples):
    written = []
    for [one] in trained.annotator.analyse([example.passage for example in examples[:3]]):
        words = context_words(one.passage, one.words, one.rewrite.config)
        written.append(apply_edits(one.passage, words, likeliest_edits(one.rewrite)[0]))
    assert written == ["It is a fee.", "Mills used to sell coal.", "Ports used to take cash."]


def test_its_labels_hold_no_text_and_find_their_sentences_in_a_copy_that_is_spaced_otherwise(trained, tmp_path):
    text = 'Mills no longer sells coal.\n\nRain fell. Wind blew. "It was slow," the mayor said. Not all shops reopened.'
    lines = list(label_articles(trained.annotator, {"a": text}))
    (tmp_path / "labels.jsonl").write_text(written := "\n".join(map(json.dumps, lines)))
    copy = "A title\n\n  " + text.replace("all shops", "all\nshops").replace("coal.", "coal .")
    (tmp_path / "articles.jsonl").write_text(json.dumps({"id": "a", "text": copy}))
    read = list(read_labels(str(tmp_path / "labels.jsonl"), [str(tmp_path / "articles.jsonl")]))
    assert not re.search("Mills|coal|shops|mayor", written)
    assert [one.text for one in read] == ["Mills no longer sells coal .", "Not all\nshops reopened."]
    assert [[frame.focus.of(one.text) for frame in one.frames] for one in read] == [["coal"], ["Not all\nshops"]]
