import io
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from negfocus_storage.parquet import to_parquet
from negfocus_storage.schema import SCHEMAS


def negations(count):
    verbs = random.Random(0).choices([f"verb{number:02}" for number in range(100)], k=count)
    rows = [{"verb_lemma": verb, "sentence_start": number} for number, verb in enumerate(verbs)]
    return pa.Table.from_pylist(rows, SCHEMAS["negations"])


@pytest.mark.parametrize("name", SCHEMAS)
def test_a_table_without_rows_keeps_its_schema_and_version(name):
    table = pq.read_table(io.BytesIO(to_parquet(SCHEMAS[name].empty_table())))
    assert table.schema.equals(SCHEMAS[name])
    assert table.schema.metadata == SCHEMAS[name].metadata


def test_a_small_table_keeps_its_order():
    assert pq.read_table(io.BytesIO(to_parquet(negations(500)))).equals(negations(500))


def test_a_full_shard_loses_no_row_and_gives_each_group_its_own_verbs():
    table = negations(14_000)
    file = pq.ParquetFile(io.BytesIO(to_parquet(table)))

    assert file.read().sort_by("sentence_start").equals(table)
    column = file.schema.names.index("verb_lemma")
    ranges = [file.metadata.row_group(group).column(column).statistics for group in range(file.num_row_groups)]
    edges = [edge for verbs in ranges for edge in (verbs.min, verbs.max)]
    assert len(ranges) == 4
    assert edges == sorted(edges)
