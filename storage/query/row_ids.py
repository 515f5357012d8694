"""Hands rows between the indexes and DuckDB. A row's id is its file's number, times 2**32, plus its own in the file."""

from collections import defaultdict
from collections.abc import Collection
from uuid import uuid4

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from negfocus_storage.query.hashes import Numbers, joined
from negfocus_storage.query.indexes import Chosen, Indexes
from negfocus_storage.schema import PAGE_ROWS

_FEW_A_FILE, _MOST_SCANS = 2, 16
ROW_ID = "(file_index::BIGINT << 32) + file_row_number"


def row_ids(chosen: Chosen) -> Numbers:
    return joined(np.flatnonzero(mask) + (number << 32) for number, mask in chosen.items())


def in_files(numbers: Collection[int]) -> str:
    """SQL by which DuckDB leaves most other files unopened. A list costs more for each row than a range does."""
    if numbers and len(numbers) > 0.8 * (max(numbers) - min(numbers)):
        return f"file_index BETWEEN {min(numbers)} AND {max(numbers)}"
    return f"file_index IN ({', '.join(map(str, numbers)) or 'NULL'})"


def as_table(connection: DuckDBPyConnection, **columns: Numbers) -> str:
    """The name of a new table."""
    # `pa.array` would import pandas.
    arrays = [pa.Array.from_buffers(pa.int64(), len(own), [None, pa.py_buffer(own)]) for own in columns.values()]
    connection.from_arrow(pa.Table.from_arrays(arrays, list(columns))).create(name := f"internal.rows_{uuid4().hex}")
    return name


def chosen_sql(connection: DuckDBPyConnection, table: str, chosen: Chosen | None) -> str:
    """SQL for the chosen rows of a table. They go as bits, 64 to a number, since joining millions of ids is slow."""
    if chosen is None:
        return f"FROM internal.all_{table}"
    packed = {number: np.packbits(mask, bitorder="little").tobytes() for number, mask in chosen.items()}
    bits = {number: np.frombuffer(own + bytes(-len(own) % 8), "<i8") for number, own in packed.items()}
    listed = as_table(
        connection,
        block=joined(np.flatnonzero(own) + (number << 26) for number, own in bits.items()),
        bits=joined(own[own != 0] for own in bits.values()),
    )
    scans = " UNION ALL ".join(f"FROM internal.all_{table} WHERE {place}" for place in _places(bits))
    return f"SELECT own.* FROM ({scans}) own JOIN {listed} ON block = row_id >> 6 WHERE bits >> (row_id & 63) & 1 = 1"


def _places(bits: dict[int, Numbers]) -> list[str]:
    """Conditions that together cover the rows. Where those are few, DuckDB is told the pages, and skips the others."""
    files: dict[int, list[int]] = defaultdict(list)
    if sum(map(np.count_nonzero, bits.values())) <= _FEW_A_FILE * len(bits):
        for number, own in bits.items():
            for page in set((np.flatnonzero(own) * 64 // PAGE_ROWS).tolist()):
                files[page].append(number)
    if not 0 < len(files) <= _MOST_SCANS:
        return [in_files(bits)]
    return [
        f"{in_files(files[page])} AND file_row_number BETWEEN {page * PAGE_ROWS} AND {(page + 1) * PAGE_ROWS - 1}"
        for page in sorted(files)
    ]


def rows_in(connection: DuckDBPyConnection, rows: str, indexes: Indexes) -> Chosen:
    """The rows that some SQL gives."""
    ids = np.sort(connection.execute(f"SELECT row_id FROM {rows}").fetchnumpy()["row_id"])
    by_file = {int(own[0] >> 32): own for own in np.split(ids, np.flatnonzero(np.diff(ids >> 32)) + 1) if len(own)}
    return indexes.each(lambda one, index: np.bincount(by_file[one] & 0xFFFFFFFF, minlength=index.rows) > 0, by_file)
