import random
from datetime import date

import pytest

from negfocus_storage.dataset.parts import FULL_ROWS
from negfocus_storage.query.filters import Filters
from negfocus_storage.query.listing import list_negations
from tests.handmade import BANK, BRIDGE, CLINICS, WIRE, article, negation, write_dataset
from tests.nights import night, save, text_of
from tests.running import ROOT


def listed(dataset, columns, limit=None, **filters):
    with list_negations(str(dataset), columns.split(), Filters(**filters), limit) as answer:
        return [row for batch in answer.batches for row in batch]


def test_an_outlet_that_cut_a_statement_has_not_carried_it(tmp_path):
    assert listed(write_dataset(tmp_path, WIRE), "verb copies carried_by", speakers=["ministry"], unique=True) == [
        ("wrongdoing", 2, "Gazette; post.example"),
        ("close", 4, "Wire; Gazette; post.example"),
    ]


@pytest.mark.parametrize("unique", [False, True])
def test_carriers_are_counted_beyond_the_filters(tmp_path, unique):
    rows = listed(write_dataset(tmp_path, WIRE), "outlets", until=date(2026, 3, 3), unique=unique)
    assert rows == [(3,)]


def test_an_update_at_the_end_of_a_long_statement_is_another_statement(tmp_path):
    start = "⟦ARG0 The ministry⟧ will ⟦NEG not⟧ ⟦V pay⟧ ⟦ARG1 compensation to the families of the flood's victims⟧"
    endings = ["⟦ARGM-TMP until March⟧.", "⟦ARGM-TMP until June⟧.", "⟦ARGM-TMP until June⟧, officials said."]
    articles = [article(negation(f"{start} {ending}", "ARGM-TMP"), story="s") for ending in endings]
    rows = listed(write_dataset(tmp_path, articles), "focus_text copies", searches=["ministry"], unique=True)
    assert rows == [("until March", 1), ("until June", 2)]


def test_copies_of_several_nights_fold_into_the_earliest(tmp_path, monkeypatch):
    monkeypatch.setitem(FULL_ROWS, "documents", 2)  # a file for each night
    text = text_of(1, sentences=12)
    nights = {
        "Post": f"PORT (Wire) - Rain fell. {text}",
        "Gazette": f"{text} Sign up for our newsletter.",
        "Wire": text.rpartition(" The ")[0],
    }
    for day, (outlet, copy) in enumerate(nights.items()):
        records = [{"outlet": outlet, "date": f"2026-03-0{3 - day}", "text": one} for one in (copy, text_of(outlet))]
        night(save(tmp_path / f"{outlet}.jsonl", records), tmp_path / "out")

    assert len(list((tmp_path / "out" / "documents").iterdir())) >= 3
    assert len(listed(tmp_path / "out", "outlet", unique=True)) == 4
    assert ("Wire", 3) in listed(tmp_path / "out", "outlet copies", unique=True)
    assert listed(tmp_path / "out", "outlet", searches=[f'"{text_of("Wire").partition(".")[0]}"']) == [("Wire",)]


def test_the_first_rows_of_a_search_show_the_earliest_article_after_many_copies(tmp_path):
    copies = [article(BANK, date=f"2026-03-{day:02}") for day in range(9, 0, -1)]
    rows = listed(write_dataset(tmp_path, copies), "published copies", 2, searches=["bank"], unique=True)
    assert rows == [(date(2026, 3, 1), 9)]


def test_a_search_without_matches_lists_nothing(tmp_path):
    assert listed(write_dataset(tmp_path, WIRE), "carried_by", 20, searches=["zebra"], unique=True) == []


def test_format_1_folds_equal_texts():
    rows = listed(ROOT / "tests/format-1", "copies", unique=True)
    assert (len(rows), sum(copies for (copies,) in rows)) == (106, 110)
    assert listed(ROOT / "tests/format-1", "copies", searches=["caused hackers"], unique=True) == [(2,)]


@pytest.mark.parametrize("seed", range(3))
def test_a_search_without_copies_has_each_statement_of_each_story_once(tmp_path, seed):
    chance = random.Random(seed)
    articles = [
        article(
            *chance.sample([BANK, BRIDGE, CLINICS], chance.randint(0, 3)),
            date=chance.choice([None, "2026-03-01", "2026-03-02"]),
            story=chance.choice("abcdef"),
            meta={"outlet": chance.choice("XYZ")},
        )
        for _ in range(20)
    ]
    carriers = {}
    for number, (fields, found) in sorted(enumerate(articles), key=lambda one: one[1][0]["published"] or date.max):
        for one in found:
            carriers.setdefault((fields["story"], one.verb), []).append((f"d{number}", fields["meta"]["outlet"]))
    expected = [(own[0][0], verb, "; ".join(dict.fromkeys(dict(own).values()))) for (_, verb), own in carriers.items()]

    dataset = write_dataset(tmp_path, articles)
    for limit in (None, 2, 20):
        rows = listed(dataset, "document_key verb carried_by", limit, searches=["the"], unique=True)
        assert set(rows) <= set(expected)
        assert len(set(rows)) == len(rows) == len(expected[:limit])
