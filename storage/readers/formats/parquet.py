"""Parquet, a few rows at a time, and only the columns that are used."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from negfocus_storage.readers import limits
from negfocus_storage.readers.fields import absent_choice, match_fields, no_text_field, to_record
from negfocus_storage.readers.meta import is_wanted
from negfocus_storage.readers.open_file import OpenFile, Outcomes
from negfocus_storage.readers.streams import random_access

_ROWS = 32
_ODD_PACKING = 20


def read(file: OpenFile) -> Outcomes:
    with random_access(file.stream, file.origin) as stream:
        # Without these, Arrow holds a whole row group in memory.
        parquet = pq.ParquetFile(stream, buffer_size=limits.MEGABYTE, pre_buffer=False)
        schema = _flat(parquet.schema_arrow.empty_table()).schema
        names = schema.names
        matches = match_fields(names, file.options)
        if "text" not in matches:
            raise no_text_field(names, file.options)
        wanted = {name for found in matches.values() for name in found} | _labels(schema, parquet.metadata, file)
        used = [name for name in dict.fromkeys(names) if name in wanted]
        rows = _rows_at_once(parquet.metadata, used)
        warning = absent_choice(names, file.options)
        number = 0
        for batch in parquet.iter_batches(rows, columns=used, use_threads=False):
            table = _flat(pa.Table.from_batches([batch]))
            for row in zip(*map(_values, table.columns), strict=True):
                number += 1
                file.origin.count_unpacked(sum(len(value) for value in row if isinstance(value, str | bytes)))
                yield to_record(file, f"row {number}", dict(zip(table.column_names, row, strict=True)), warning)


def _flat(table: pa.Table) -> pa.Table:
    while any(pa.types.is_struct(kind) for kind in table.schema.types):
        table = table.flatten()
    return table


def _labels(schema: pa.Schema, metadata: pq.FileMetaData, file: OpenFile) -> set[str]:
    """The columns that may go into `meta`, which leaves out those of whole pages, pictures and vectors."""
    sizes: Counter[str] = Counter()
    for name, column in _chunks(metadata, schema.names):
        sizes[name] += column.total_uncompressed_size
    most = limits.META_SIZE * (metadata.num_rows + metadata.num_row_groups)
    return {name for name in schema.names if is_wanted(name, file.options) and sizes[name] <= most}


def _chunks(metadata: pq.FileMetaData, names: list[str]) -> Iterator[tuple[str, pq.ColumnChunkMetaData]]:
    """The stored pieces of the named columns. A list's items are stored under a longer name."""
    paths = [metadata.schema.column(number).path for number in range(metadata.num_columns)]
    for number, path in enumerate(paths):
        if name := next((name for name in names if f"{path}.".startswith(f"{name}.")), None):
            yield from ((name, metadata.row_group(group).column(number)) for group in range(metadata.num_row_groups))


def _rows_at_once(metadata: pq.FileMetaData, used: list[str]) -> int:
    """Also checks the expansion, since Arrow decompresses a page at once, however large."""
    rows = _ROWS
    for _, column in _chunks(metadata, used):
        limits.check_expansion(column.total_compressed_size, column.total_uncompressed_size)
        if column.total_uncompressed_size > max(limits.MEGABYTE, _ODD_PACKING * column.total_compressed_size):
            rows = 1  # every row may repeat one huge value
    return rows


def _values(column: pa.ChunkedArray) -> list[Any]:
    if pa.types.is_temporal(column.type) and not pa.types.is_interval(column.type):
        column = column.cast(pa.string())  # Python's dates hold neither nanoseconds nor every year
    try:
        values: list[Any] = column.to_pylist()
    except (ValueError, OverflowError):
        values = [_value(cell) for cell in column]  # so that only the bad row suffers
    return values


def _value(cell: pa.Scalar) -> Any:
    try:
        return cell.as_py()
    except (ValueError, OverflowError):
        with suppress(pa.ArrowException):
            return cell.cast(pa.large_binary()).as_py()
    return None
