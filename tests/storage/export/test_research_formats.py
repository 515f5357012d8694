"""Each export is read back by the tool that it is for."""

import json

import pytest
from typer.testing import CliRunner

from negfocus.corpora.cdsco import read_sentences
from negfocus.corpora.formats import read_corpus
from negfocus.errors import NegfocusError
from negfocus_flows.cli import app
from negfocus_storage.export.exporting import write_export
from negfocus_storage.query.filters import Filters
from tests.handmade import BANK


def test_spacy_reads_its_docbin(corpus, tools, tmp_path):
    import spacy
    from spacy.tokens import DocBin

    out = tmp_path / "news.spacy"
    assert write_export(corpus, "spacy", str(out)) == 6
    docs = list(DocBin(store_user_data=True).from_disk(out).get_docs(spacy.vocab.Vocab()))
    assert [[(span.id_, span.text) for span in doc.spans["negation_verb"]] for doc in docs] == [
        [("0", "call"), ("1", "write")],
        *([("0", verb)] for verb in ("was", "pay", "sells", "reopen")),
    ]
    fire, bank = docs[1:3]
    assert [(span.label_, span.text) for span in fire.spans["negation_focus"]] == [("ARG2", "arson")]
    assert (fire.user_data["title"], fire.user_data["published"]) == ("Fire", "2026-03-03")
    assert (bank.text, bank._.negations[0]["affirmative"]) == (BANK.sentence, BANK.affirmative)
    assert [span.text for span in bank.spans["negation_scope"]] == ["The central bank did", "pay the café"]


def test_without_spacy_the_extra_is_named(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr("negfocus.errors.find_spec", lambda name: None)
    with pytest.raises(NegfocusError, match=r"negfocus\[spacy\]"):
        write_export(corpus, "spacy", str(tmp_path / "news.spacy"))
    assert not (tmp_path / "news.spacy").exists()


def test_the_star_sem_columns_are_read_and_scored(corpus, tmp_path):
    write_export(corpus, "conll", out := str(tmp_path / "news.conll"))
    assert (tmp_path / "news.conll").read_text().split("\n\n")[3].splitlines()[-5:] == [
        "d2\t0\t5\tno\t_\t_\t_\tno\t_\t_",
        "d2\t0\t6\tlonger\t_\t_\t_\tlonger\t_\t_",
        "d2\t0\t7\tsells\t_\t_\t_\t_\tsells\tsells",
        "d2\t0\t8\tcoal\t_\t_\t_\t_\tcoal\t_",
        "d2\t0\t9\t.\t_\t.\t_\t_\t_\t_",
    ]
    assert [len(example.frames) for example in read_corpus("cd-sco", out)] == [2, 1, 1, 1, 1]
    scores = CliRunner().invoke(app, ["evaluate", "scope", out, "--predictions", out, "--json"]).stdout
    assert [json.loads(scores)[name]["tp"] for name in ("full_negations", "scope_tokens")] == [6, 30]  # no brackets


def test_filters_choose_whole_sentences(corpus, tmp_path):
    out = str(tmp_path / "news.txt")
    assert write_export(corpus, "conll", out, Filters(verbs=("write",))) == 2
    [sentence] = read_sentences(out)
    assert [list(negation.event.values()) for negation in sentence.negations] == [["call"], ["write"]]
