import re
from pathlib import Path

import pytest

from negfocus.errors import NegfocusError
from negfocus_storage.query.answers import ask
from negfocus_storage.schema import SCHEMAS
from tests.handmade import NEWS, write_dataset

MANUAL = (Path(__file__).parents[3] / "docs" / "querying.md").read_text(encoding="utf-8")
PANDAS, DASK = re.findall(r"```python\n(import .*?)```", MANUAL, re.DOTALL)
# Each question's blocks: SQL, pandas, and Dask where it differs.
QUESTIONS = {
    section.partition("\n")[0]: re.findall(r"```\w+\n(.*?)```", section, re.DOTALL)
    for section in MANUAL.partition("\n## Eight")[2].partition("\n## Speed")[0].split("\n### ")[1:]
}


@pytest.fixture(scope="module")
def news(tmp_path_factory):
    return write_dataset(tmp_path_factory.mktemp("news") / "out", NEWS)


def rows(dataset, sql):
    with ask(dataset, sql) as answer:
        return [row for batch in answer.batches for row in batch]


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("SELECT verbs FROM negations", r'(?s)"verbs" not found.*Columns of negations: negation_id, .*verb_lemma'),
        ("SELEKT 1", "(?s)syntax error.*Columns of negations.*Columns of runs"),
        ("FROM sql", "(?s)sql does not exist.*Columns of documents"),
        ("-- nothing", "no statement"),
        ("SELECT verb::INTEGER FROM negations", "Could not convert"),
        ("SELECT if(range < 3000000, 0, error('late')) FROM range(3000001) WHERE range % 1000 = 0", "late"),
    ],
)
def test_mistaken_sql_is_explained(news, sql, message):
    with pytest.raises(NegfocusError, match=message):
        rows(news, sql)


def test_the_first_rows_come_before_the_last_are_made(news):
    with ask(news, "FROM range(1_000_000_000_000)") as answer:
        assert next(answer.batches)[:2] == [(0,), (1,)]


@pytest.mark.parametrize("table", SCHEMAS)
def test_the_manual_lists_every_column(table):
    section = re.search(rf"\*\*`{table}`\*\*.*?\n\n(\|.*?)\n\n", MANUAL, re.DOTALL)[1]
    names = [name for line in section.splitlines() for name in re.findall(r"`(\w+)`", line.split("|")[1])]
    assert sorted(names) == sorted(SCHEMAS[table].names)


def test_every_question_of_the_manual_is_run():
    assert len(QUESTIONS) == MANUAL.partition("\n## Eight")[2].count("\n### ") == 8


@pytest.mark.parametrize("opening", [PANDAS, DASK], ids=["pandas", "dask"])
@pytest.mark.parametrize("question", QUESTIONS)
def test_the_manual_gets_the_same_answer_from_sql_and_from_frames(news, monkeypatch, opening, question):
    sql, *python = QUESTIONS[question]
    monkeypatch.chdir(Path(news).parent)
    names = {}
    exec(opening + python[-1 if opening is DASK else 0], names)
    frame = names["answer"].compute(scheduler="sync") if opening is DASK else names["answer"]

    expected = sorted(rows("out", sql), key=str)
    assert expected
    assert sorted((tuple(row.values()) for row in frame.to_dict("records")), key=str) == expected
