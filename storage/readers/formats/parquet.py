"""Parquet, a few rows at a time, and only the columns that are used."""

from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from negfocus_storage.readers import limits
from negfocus_storage.readers.entry import Entry, Outcomes
from negfocus_storage.readers.fields import absent_choice, match_fields, no_text_field, to_record
from negfocus_storage.readers.streams import random_access

_ROWS = 32
_ODD_PACKING = 20


def read(entry: Entry) -> Outcomes:
    with random_access(entry.stream, entry.origin) as stream:
        # Without these, Arrow holds a whole row group in memory.
        file = pq.ParquetFile(stream, buffer_size=limits.MEGABYTE, pre_buffer=False)
        names = _flat(file.schema_arrow.empty_table()).column_names
        matches = match_fields(names, entry.options)
        if "text" not in matches:
            raise no_text_field(names, entry.options)
        used = sorted({name for found in matches.values() for name in found})
        rows = _rows_at_once(file.metadata, used)
        warning = absent_choice(names, entry.options)
        number = 0
        for batch in file.iter_batches(rows, columns=used, use_threads=False):
            table = _flat(pa.Table.from_batches([batch]))
            for row in zip(*map(_values, table.columns), strict=True):
                number += 1
                entry.origin.count_unpacked(sum(len(value) for value in row if isinstance(value, str | bytes)))
                yield to_record(entry, f"row {number}", dict(zip(table.column_names, row, strict=True)), warning)


def _flat(table: pa.Table) -> pa.Table:
    while any(pa.types.is_struct(kind) for kind in table.schema.types):
        table = table.flatten()
    return table


def _rows_at_once(metadata: pq.FileMetaData, used: list[str]) -> int:
    """Also checks the expansion, since Arrow decompresses a page at once, however large."""
    rows = _ROWS
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        for column in map(group.column, range(group.num_columns)):
            if column.path_in_schema in used:
                limits.check_expansion(column.total_compressed_size, column.total_uncompressed_size)
                if column.total_uncompressed_size > max(limits.MEGABYTE, _ODD_PACKING * column.total_compressed_size):
                    rows = 1  # every row may repeat one huge value
    return rows


def _values(column: pa.ChunkedArray) -> list[Any]:
    if pa.types.is_temporal(column.type) and not pa.types.is_interval(column.type):
        column = column.cast(pa.string())  # Python's dates hold neither nanoseconds nor every year
    try:
        values: list[Any] = column.to_pylist()
    except UnicodeDecodeError:
        values = column.cast(pa.large_binary()).to_pylist()  # so that only the bad row is rejected
    return values
