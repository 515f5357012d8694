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


def test_a_full_shard_loses_no_row_and_keeps_each_verb_together():
    table = negations(14_000)
    stored = pq.read_table(io.BytesIO(to_parquet(table)))

    assert stored.sort_by("sentence_start").equals(table)
    verbs = stored["verb_lemma"].to_pylist()
    edges = [edge(verbs[start : start + 4096]) for start in range(0, len(verbs), 4096) for edge in (min, max)]
    assert edges == sorted(edges)
