import os
from pathlib import Path

import pytest

from negfocus.errors import NegfocusError
from negfocus.scoring.focus import verb_classes
from negfocus.scoring.focus.gold import read_gold
from negfocus.scoring.focus.report import analyse, compare
from negfocus.scoring.focus.systems import read_system, write_system
from tests.columns import pb_foc

WORDNET = Path(os.environ.get("WNSEARCHDIR", "/usr/share/wordnet"))
GOLD = [
    "[A0 Banks] did [AM-NEG not] [V buy] [A1 !the !bonds] .",
    "[A0 Banks] did [AM-NEG !not] [V say] [A1 why] .",
    "[A0 Banks] [AM-NEG never] [V bought] [A1 bonds] [AM-TMP !before !May] .",
    "[A0 Banks] did [AM-NEG not] [V buy] [A1 !many !bonds] [AM-LOC !here] .",
]
ANSWERS = [
    GOLD[0],
    "[A0 Banks] did [AM-NEG not] [V say] [A1 !why] .",
    GOLD[2].replace("!", ""),
    GOLD[3].replace("!here", "here"),
]


@pytest.fixture(params=[False, True], ids=["sem-2012", "with-ids"])
def gold(tmp_path, request):
    return read_gold(pb_foc(tmp_path / "gold", *GOLD, ids=request.param), "pb-foc")


@pytest.fixture
def system(tmp_path, gold):
    return read_system(pb_foc(tmp_path / "own", *ANSWERS), gold)


def test_precision_is_over_the_predictions_and_recall_over_all(gold, system):
    [row] = compare(gold.cases, [system])["systems"]
    assert [row[name] for name in ("predicted", "correct", "precision", "recall", "f1", "accuracy")] == [
        *(3, 1),
        *(33.33, 25, 28.57, 25),
    ]


def test_a_focus_marked_in_the_context_costs_precision(tmp_path, gold):
    path = Path(pb_foc(tmp_path / "own", *GOLD))
    path.write_text(path.read_text().replace("- *", "- FOCUS", 1))
    [row] = compare(gold.cases, [read_system(str(path), gold)])["systems"]
    assert (row["precision"], row["recall"]) == (80, 100)


def test_written_predictions_differ_from_the_gold_file_only_in_the_focus(tmp_path, gold, system):
    write_system(str(tmp_path / "written"), system, gold)
    written, labelled = (
        [line.replace("FOCUS", "*").split() for line in (tmp_path / name).read_text().splitlines()]
        for name in ("written", "gold")
    )
    assert written == labelled
    assert read_system(str(tmp_path / "written"), gold).foci == system.foci == [{4, 5}, {4}, set(), {4, 5}]


def test_a_file_of_the_last_column_alone_is_enough(tmp_path, gold, system):
    lines = Path(system.name).read_text().splitlines()
    (tmp_path / "column").write_bytes("\r\n".join(line.rpartition(" ")[2] for line in lines).encode("utf-8-sig"))
    assert read_system(str(tmp_path / "column"), gold).foci == system.foci


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("the 5", "a 5", "line 9: found 'a' where the gold file has 'the'"), ("FOCUS", "1", "line 9: the last column")],
)
def test_bad_predictions_are_refused_with_the_line(gold, system, old, new, message):
    path = Path(system.name)
    path.write_text(path.read_text().replace(old, new, 1))
    with pytest.raises(NegfocusError, match=message):
        read_system(system.name, gold)


def test_the_papers_tables(gold, system):
    report = analyse(gold.cases, [system], [frozenset()] * 4)
    assert report["role_statistics"]["ARG1"] == {"share_of_foci": 50, "verbs_with_role": 100, "role_is_focus": 50}
    assert report["role_statistics"]["ARGM-TMP"] == {"share_of_foci": 25, "verbs_with_role": 25, "role_is_focus": 100}
    [row] = report["systems"]
    assert row["by_role"]["ARG1"] == {"instances": 2, "share": 50, "precision": 33.3, "recall": 50, "f1": 40}
    # Two ARG1 with one right, and one ARGM-TMP that is missed.
    assert row["by_focus_length"]["2-5"] == {"instances": 3, "share": 75, "precision": 33.3, "recall": 33.3, "f1": 33.3}
    sizes = {key: {name: own["instances"] for name, own in row[key].items()} for key in row if key.startswith("by_")}
    assert sizes["by_sentence_length"] == {"1-10": 4}
    assert sizes["by_number_of_roles"] == {"4": 2, "5": 2}
    assert sizes["by_verb_class"] == {"possession": 3, "communication": 1}
    assert [(error["gold"], error["predicted"]) for error in row["errors"]] == [
        ("not", "why"),
        ("before May", None),
        ("many bonds here", "many bonds"),
    ]


def test_categories_are_shared_out_among_systems_and_within_each(tmp_path, gold, system):
    other = read_system(pb_foc(tmp_path / "other", *GOLD[:3], ANSWERS[3]), gold)
    first, second = analyse(gold.cases, [system, other], [frozenset()] * 4)["systems"]
    assert first["error_categories"]["syntactic"] == {"errors": 2, "share_of_category": 66.7, "share_of_system": 100}
    assert second["error_categories"]["syntactic"] == {"errors": 1, "share_of_category": 33.3, "share_of_system": 100}
    assert second["against_first"]["difference"] == 50


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("was not found", "possession"),
        ("did n't found", "social"),
        ("never thought", "cognition"),
        ("not zorbed", "unknown"),
    ],
)
def test_a_verbs_class_is_that_of_its_lemmas_first_sense(text, expected):
    words = text.split()
    assert verb_classes.verb_class(words, len(words) - 1) == expected


def test_the_verb_classes_carry_wordnets_notice():
    assert "Copyright 2006 by Princeton University" in verb_classes.LIST.read_text()


@pytest.mark.skipif(not WORDNET.is_dir(), reason="Debian's wordnet-base is not installed")
def test_the_verb_classes_are_what_the_script_makes():
    assert verb_classes.build_list(WORDNET) == verb_classes.LIST.read_text()
