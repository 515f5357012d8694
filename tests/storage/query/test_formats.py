import csv
import io
import json
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from negfocus_storage.query.answers import Answer
from negfocus_storage.query.formats import write_csv, write_json
from negfocus_storage.query.table import write_table


def written(write, columns, *batches, **options):
    out = io.StringIO(newline="")
    write(Answer(columns, iter(batches)), out, **options)
    return out.getvalue()


def read_csv(text):
    return list(csv.reader(io.StringIO(text, newline="")))


@pytest.mark.parametrize("text", ["=1+1", "+1", "-cmd", "@SUM(A1)", "\t1", "\r1", " =1", "＝1"])
def test_a_formula_stays_text_in_csv(text):
    assert read_csv(written(write_csv, [text], [(text,)])) == [[f"'{text}".replace("\r", " ")]] * 2


def test_csv_leaves_numbers_alone_and_writes_lists_as_json():
    row = (-1, -0.5, None, date(2026, 1, 2), [{"start": 1}])
    assert read_csv(written(write_csv, list("abcde"), [row]))[1] == ["-1", "-0.5", "", "2026-01-02", '[{"start": 1}]']


@given(st.text(st.characters(exclude_characters="\0", codec="utf-8")))
@example("one\r=two")
def test_any_text_stays_one_cell(text):
    [_, (cell, other)] = read_csv(written(write_csv, ["a", "b"], [(text, 1)]))
    assert other == "1"
    assert cell in (text, f"'{text}") or not text.isprintable()
    assert json.loads(written(write_json, ["a"], [(text,)])) == [{"a": text}]


def test_csv_spells_out_what_a_terminal_would_obey_and_keeps_line_breaks():
    row = ("a\x1b[2J\x9b\u202e\rb", "one\r\ntwo\n\tthree", ["\x1b"])
    assert read_csv(written(write_csv, list("abc"), [row]))[1] == [r"a\x1b[2J\x9b\u202e b", row[1], r'["\u001b"]']


def test_json_is_strict_and_loses_no_column():
    text = written(write_json, ["a", "a", "a_1"], [([float("nan")], Decimal("1.5"), date(2026, 1, 2))], [(1, 2, 3)])
    assert json.loads(text) == [{"a": [None], "a_2": 1.5, "a_1": "2026-01-02"}, {"a": 1, "a_2": 2, "a_1": 3}]


def test_no_rows_is_still_a_whole_answer():
    assert json.loads(written(write_json, ["a"])) == []
    assert read_csv(written(write_csv, ["a"])) == [["a"]]
    assert written(write_table, ["a"]) == "a\n─\n(no rows)\n"


def test_a_table_aligns_its_columns_and_spells_out_escape_codes():
    assert written(write_table, ["text", "n"], [("東京", 0.12345), ("a\n\x1b", 10)]).splitlines() == [
        "text         n",
        "──────────────",
        "東京     0.123",
        r"a \x1b      10",
    ]


def test_brackets_in_a_table_are_not_markup():
    assert written(write_table, ["[b]"], [("[/b] :smile:",)]).splitlines()[::2] == ["[b]", "[/b] :smile:"]


@given(st.lists(st.lists(st.integers(0, 60), min_size=4, max_size=4), min_size=2, max_size=4), st.integers(20, 90))
def test_a_table_fits_the_screen_and_cuts_no_text(lengths, width):
    first, *later = [tuple("x" * length for length in row) for row in lengths]
    text = written(write_table, list("abcd"), [first], later, width=width)
    assert text.count("x") == sum(map(sum, lengths))
    assert max(map(len, text.splitlines())) <= width


def test_a_table_wraps_to_the_screen():
    assert written(write_table, ["n", "text"], [(1, "The bridge will not reopen")], width=20).splitlines()[2:] == [
        "1   The bridge will",
        "    not reopen",
    ]


def test_a_later_batch_is_not_wrapped_to_the_letter_by_an_empty_first():
    lines = written(write_table, ["n", "t"], [(1, None)], [(2, "The bridge will not reopen")], width=20).splitlines()
    assert lines[3:] == ["2   The bridge will", "    not reopen"]


def test_too_many_columns_are_listed_as_fields():
    lines = written(write_table, ["first", "second"], [("word " * 5, "x" * 16)], width=30).splitlines()
    assert lines == ["first   word word word word", "        word", "second  xxxxxxxxxxxxxxxx", ""]
