"""A table as the bytes of one Parquet file, laid out for queries."""

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

# Smaller groups let a filter skip more, and make every full scan slower.
_GROUP_ROWS = 4096
# Every query reads every footer, so only the columns that rule out a file or a group have their range in it.
_RANGED = ["verb_lemma", "published", "source", "focus_role", "focus_confidence", "affirmative_kind", "run_id"]


def to_parquet(table: pa.Table, after: Sequence[pa.Table] = ()) -> bytes:
    """`after` has the row groups of a file that this function wrote. They come out first, as the same bytes."""
    sink = pa.BufferOutputStream()
    with pq.ParquetWriter(
        sink, table.schema, compression="zstd", write_statistics=_RANGED, write_page_checksum=True
    ) as writer:
        for group in (*after, *_row_groups(table)):
            writer.write_table(group.combine_chunks())
    return bytes(sink.getvalue())


def among(column: pa.ChunkedArray, values: Iterable[str]) -> pa.ChunkedArray:
    return pc.is_in(column, pa.array(list(values), pa.string()))


def _row_groups(table: pa.Table) -> list[pa.Table]:
    """Negations are grouped by ranges of verbs, so that a query for one verb skips the other groups.

    Within a group they keep their order, which keeps an article's repeated title and link together for compression.
    """
    if "verb_lemma" not in table.column_names or len(table) <= _GROUP_ROWS:
        return [table]
    by_verb = pc.sort_indices(table["verb_lemma"]).to_numpy()
    return [table.take(np.sort(rows)) for rows in np.array_split(by_verb, -(-len(table) // _GROUP_ROWS))]
