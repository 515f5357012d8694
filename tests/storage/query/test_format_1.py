import shutil

import pytest

from negfocus_storage.query.answers import ask
from negfocus_storage.schema import SCHEMAS
from tests.handmade import write_table
from tests.running import ROOT


def one_row(dataset, sql):
    with ask(str(dataset), sql) as answer:
        return answer.columns, next(answer.batches)[0]


@pytest.mark.parametrize("table", SCHEMAS)
def test_format_1_is_read_with_todays_columns(table):
    columns, _ = one_row(ROOT / "tests/format-1", f"SELECT * FROM (SELECT 1 AS one) LEFT JOIN {table} ON true")
    assert columns[1:] == SCHEMAS[table].names


def test_a_half_migrated_dataset_gives_each_row_its_own_values(tmp_path):
    dataset = shutil.copytree(ROOT / "tests/format-1", tmp_path / "old")
    write_table(dataset, "negations", [{"cue_kind": "lexical", "speaker": "the mayor"}], "part-000009")
    counts = "SELECT count(*) FILTER (cue_kind = 'verbal'), count(*) FILTER (cue_kind = 'lexical'), count(speaker)"
    assert one_row(dataset, f"{counts} FROM negations")[1] == (110, 1, 1)
    assert one_row(dataset, "SELECT count(DISTINCT story), count(meta) FROM documents")[1] == (29, 0)
    assert one_row(dataset, "SELECT documents, added FROM runs")[1] == (30, None)
