"""The indexes of a dataset's files. A file goes by its number in its table, as DuckDB's `file_index` does."""

import io
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

import pyarrow as pa

from negfocus.errors import NegfocusError
from negfocus_storage.index.embedded import Index, Mask
from negfocus_storage.query.files import File
from negfocus_storage.schema import SCHEMAS

T = TypeVar("T")
Chosen = dict[int, Mask]  # by file, which of its rows. A file that is left out has none

_REQUESTS = 16


class Indexes:
    """Those of one table. Each is opened when it is first asked for."""

    def __init__(self, table: str, files: Sequence[File]) -> None:
        self.table, self.files = table, files
        self._opened: dict[int, Index] = {}

    def __getitem__(self, number: int) -> Index:
        if number not in self._opened:
            file = self.files[number]
            self._opened[number] = Index(self.table, file.size, file.read, partial(_columns, self.table, file))
        return self._opened[number]

    def each(self, ask: Callable[[int, Index], T | None], numbers: Iterable[int] | None = None) -> dict[int, T]:
        """The answers that are not None, by file. Requests to a store are made side by side."""

        def asked(number: int) -> T | None:
            try:
                return ask(number, self[number])
            except NegfocusError:
                raise
            except Exception as error:  # of Arrow or of a store's client
                raise NegfocusError(f"{self.files[number].name} cannot be read: {error}") from error

        numbers = range(len(self.files)) if numbers is None else list(numbers)
        with ThreadPoolExecutor(_REQUESTS) as pool:
            answers = (map if self.files[0].is_held else pool.map)(asked, numbers)
            return {number: answer for number, answer in zip(numbers, answers, strict=True) if answer is not None}


class _Ranges(io.RawIOBase):
    """A file as pyarrow reads it."""

    def __init__(self, file: File) -> None:
        self._file, self._place = file, 0

    def readable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        self._place = offset + (0, self._place, self._file.size)[whence]
        return self._place

    def read(self, size: int = -1) -> bytes:
        return self._file.read(self._place, self.seek(size, 1))


def _columns(table: str, file: File, names: Sequence[str]) -> pa.Table:
    """With today's types, also from a file of format 1."""
    import pyarrow.parquet as pq

    parquet = pq.ParquetFile(_Ranges(file))
    held = parquet.schema_arrow.names
    stored = {name: "text_hash" if name == "story" and name not in held else name for name in names}
    rows = parquet.read([name for name in stored.values() if name in held], use_threads=False)
    columns = {name: rows[own] if own in held else pa.nulls(parquet.metadata.num_rows) for name, own in stored.items()}
    return pa.table({name: column.cast(SCHEMAS[table].field(name).type) for name, column in columns.items()})
