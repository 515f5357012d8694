"""A table as the bytes of one Parquet file, laid out for queries."""

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from negfocus_storage.schema import PAGE_ROWS

# Every query reads every footer, so only the columns that rule out a file have their range in it.
_RANGED = ["verb_lemma", "published", "source", "focus_role", "focus_confidence", "affirmative_kind", "run_id"]
# Columns with few values. A dictionary of any other saves nothing, and has to be decoded whole for one page.
_REPEATED = [
    *("source", "published", "model_version", "stages", "run_id", "cue", "cue_kind", "verb", "verb_lemma", "mood"),
    *("focus_role", "affirmative_kind", "roles.list.element.label", "meta.key_value.key", "meta.key_value.value"),
]


def to_parquet(table: pa.Table, after: Sequence[pa.Table] = ()) -> bytes:
    """`after` has the row groups of a file that this function wrote. They come out first, as the same bytes."""
    sink, groups = pa.BufferOutputStream(), [group.combine_chunks() for group in (*after, _by_verb(table))]
    with pq.ParquetWriter(
        sink,
        table.schema,
        compression="zstd",
        use_dictionary=_REPEATED,
        max_rows_per_page=PAGE_ROWS,
        write_statistics=_RANGED,
        write_page_checksum=True,
    ) as writer:
        for group in groups:
            writer.write_table(group)
    return bytes(sink.getvalue())


def among(column: pa.ChunkedArray, values: Iterable[str]) -> pa.ChunkedArray:
    return pc.is_in(column, pa.array(list(values), pa.string()))


def _by_verb(table: pa.Table) -> pa.Table:
    """Negations are put in ranges of verbs, so that a query for one verb skips the other pages.

    Within a range they keep their order, which keeps an article's repeated title and link together for compression.
    """
    if "verb_lemma" not in table.column_names or len(table) <= 2 * PAGE_ROWS:
        return table
    ranges = np.argsort(pc.sort_indices(table["verb_lemma"]).to_numpy()) // (2 * PAGE_ROWS)
    return table.take(np.argsort(ranges, kind="stable"))
