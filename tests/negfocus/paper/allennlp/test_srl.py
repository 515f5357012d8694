import io
import json
import tarfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from negfocus.api import Model
from negfocus.errors import NegfocusError
from negfocus.model.config import FORMAT_1
from negfocus.model.files import SHIPPED
from negfocus.paper.allennlp.archive import read_config
from negfocus.paper.allennlp.srl import Srl, to_roles

FERRY = "The ferry did not sail until Monday .".split()
SINGER = "She will not sing for money and he never dances .".split()
FRAMES = [(SINGER, 9), (FERRY, 4), (SINGER, 3)]
LEARNT = [
    [("ARG0", range(7, 8))],
    [("ARG3", range(2)), ("ARG4", range(5, 7))],
    [("ARG0", range(1)), ("ARGM-PRP", range(4, 6))],
]


@pytest.fixture(scope="module")
def srl(tiny_archives):
    return Srl(tiny_archives / "srl_bert.tar.gz", "tiny")


def archive_of(path, files):
    with tarfile.open(path, "w:gz") as archive:
        for name, text in files.items():
            (member := tarfile.TarInfo(name)).size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return path


def test_each_verb_gets_its_own_roles_in_a_batch_or_alone(srl):
    assert srl(FRAMES) == LEARNT == [srl([frame])[0] for frame in FRAMES]
    assert srl([]) == []


def test_an_lstm_archive_works_too(tiny_archives):
    assert Srl(tiny_archives / "srl.tar.gz", "tiny")(FRAMES) == LEARNT


def test_a_sentence_beyond_berts_positions_is_read_around_the_verb(srl):
    filler = ["x" * 90] * 3  # each more pieces than the tiny BERT has positions
    (roles,) = srl([([*filler, *FERRY, *filler], 7)])
    assert roles and all(3 <= words.start < words.stop <= 11 for _, words in roles)


def test_the_focus_is_chosen_among_the_archives_roles(srl):
    ((negation,),) = Model(SHIPPED, "cpu", 1, srl).annotate(["The ferry didn’t sail until Monday."])
    assert [(role.label, role.text) for role in negation.roles] == [("ARG3", "The ferry"), ("ARG4", "until Monday")]
    assert negation.focus_text in ("The ferry", "sail", "until Monday")


@pytest.mark.parametrize(
    ("sentence", "roles"),
    [
        ("It/B-ARG1 no/B-ARGM-NEG longer/B-ARGM-TMP runs/B-V", [("ARG1", "It")]),
        ("Neither/B-ARG0 runs/B-V", [("ARG0", "Neither")]),
        ("runs/B-V ,/B-ARGM-PNC to/I-ARGM-PNC win/I-ARGM-PNC ./I-ARGM-PNC", [("ARGM-PRP", "to win")]),
        ("It/B-ARG1 runs/I-ARG1 on/I-ARG1", [("ARG1", "It"), ("ARG1", "on")]),
        ("runs/B-V here/B-ARGM-LOC there/B-ARGM-LOC itself/B-ARGM-REC", [("ARGM-LOC", "here"), ("ARGM-LOC", "there")]),
    ],
)
def test_tags_become_our_roles(sentence, roles):
    words, tags = zip(*(pair.split("/") for pair in sentence.split()), strict=True)
    found = to_roles(tags, words, words.index("runs"))
    assert [(label, " ".join(words[own.start : own.stop])) for label, own in found] == roles


@given(st.lists(st.sampled_from("O B-V I-V B-ARG1 I-ARG1 I-ARG0 B-ARG5".split()), min_size=8, max_size=8))
def test_any_tags_give_disjoint_known_roles_without_the_verb(tags):
    roles = to_roles(tags, FERRY, 4)
    places = [place for _, words in roles for place in words]
    assert places == sorted(set(places) - {4, 7}) and {label for label, _ in roles} <= set(FORMAT_1.roles)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (None, "is not an AllenNLP archive: not a gzip file"),
        ({"notes.txt": ""}, "it holds no config.json"),
        ({"config.json": "{}"}, "its config.json names no model"),
        ({"config.json": '{"model": {"type": "coref"}}'}, "holds a coref model"),
    ],
)
def test_a_wrong_file_is_refused_without_allennlp(tmp_path, files, message):
    (path := tmp_path / "model.tar.gz").write_text("<html>Not found</html>")
    with pytest.raises(NegfocusError, match=message):
        read_config(archive_of(path, files) if files else path, "it")


def test_a_bert_that_cannot_be_found_is_named(tmp_path):
    config = json.dumps({"model": {"type": "srl_bert", "bert_model": str(tmp_path / "gone/bert")}})
    with pytest.raises(NegfocusError, match=r"vocab\.txt of .*gone/bert, which is no folder here"):
        Srl(archive_of(tmp_path / "model.tar.gz", {"config.json": config}), "it")
