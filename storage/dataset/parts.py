"""A table's files. New rows fill a file that has room, so files stay few although no row ever moves to another."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import count

import pyarrow as pa
import pyarrow.compute as pc

from negfocus_storage.dataset.layout import FORGOTTEN, TABLES
from negfocus_storage.dataset.ledger import Ledger, Transaction
from negfocus_storage.parquet import among

# A file with this many rows takes no more. That is a few MB, which each addition writes anew.
FULL_ROWS = {"negations": 16_000, "documents": 8_000, "runs": 1_000, FORGOTTEN: 8_000}
_OTHER_FULL_ROWS = 40_000
_SPARE_PARTS = 8


def fullness(ledger: Ledger, part: str, more: Mapping[str, int]) -> float:
    """How full the files of this name would be with `more` rows, by table. From 1 on, they are full."""
    stored = {table: file.rows if (file := ledger.files.get(f"{table}/{part}")) else 0 for table in more}
    return max((stored[table] + rows) / FULL_ROWS.get(table, _OTHER_FULL_ROWS) for table, rows in more.items())


def part_with_room(ledger: Ledger, *tables: str) -> str:
    """The fullest one that is not full, by a name that all of `tables` share."""
    names, no_more = (name.rpartition("/")[2] for name in ledger.parts(tables[0])), dict.fromkeys(tables, 0)
    parts = {part: fullness(ledger, part, no_more) for part in names}
    unused = next(part for part in map("part-{:06}.parquet".format, count()) if part not in parts)
    return max((part for part, full in parts.items() if full < 1), key=parts.__getitem__, default=unused)


def read_or_empty(ledger: Ledger, table: str, part: str) -> pa.Table:
    name = f"{table}/{part}"
    return ledger.read(name).cast(TABLES[table]) if name in ledger.files else TABLES[table].empty_table()


def remove_empty_parts(ledger: Ledger, *tables: str) -> None:
    """Only when they pile up, since a reader fails if a file goes between its listing and its reading."""
    parts = [name.rpartition("/")[2] for name in ledger.parts(tables[0])]
    empty = [part for part in parts if not any(ledger.files[f"{table}/{part}"].rows for table in tables)]
    if len(empty) > _SPARE_PARTS:
        with ledger.transaction() as transaction:
            for name in (f"{table}/{part}" for part in empty[1:] for table in tables):
                transaction.remove(name)


class KeyedTable:
    """A table whose rows are found and replaced by one column with few values in a file, such as their source."""

    def __init__(self, ledger: Ledger, name: str, key: str) -> None:
        self._ledger, self.name, self._key = ledger, name, key
        self._keys: dict[str, tuple[str, pa.Array]] = {}  # each file's checksum and keys

    def _keys_of(self, name: str) -> pa.Array:
        stored = self._ledger.files[name]
        if name not in self._keys or self._keys[name][0] != stored.sha256:
            self._keys[name] = stored.sha256, self._ledger.distinct(name, self._key)
        return self._keys[name][1]

    def keys(self) -> set[str]:
        return {key for name in self._ledger.parts(self.name) for key in self._keys_of(name).to_pylist()}

    def _holding(self, keys: Collection[str]) -> list[str]:
        parts = self._ledger.parts(self.name) if keys else []
        wanted = pa.array(list(keys), pa.string())
        return [name for name in parts if pc.any(pc.is_in(self._keys_of(name), wanted)).as_py()]

    def scan(self, columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
        return (self._ledger.read(name, columns) for name in self._ledger.parts(self.name))

    def find(self, keys: Collection[str]) -> Iterator[pa.Table]:
        for rows in map(self._ledger.read, self._holding(keys)):
            yield rows.filter(among(rows[self._key], keys))

    def change(
        self,
        transaction: Transaction,
        add: Sequence[Mapping[str, object]] = (),
        drop: Collection[str] = (),
        where: Callable[[pa.Table], pa.ChunkedArray] | None = None,
    ) -> None:
        """Remove the rows with the keys `drop`, or those of them that `where` marks, and add others."""
        part = part_with_room(self._ledger, self.name)
        added = {f"{self.name}/{part}": pa.Table.from_pylist(add, TABLES[self.name])} if add else {}
        for name in self._holding(drop):
            old = self._ledger.read(name).cast(TABLES[self.name])
            dropped = among(old[self._key], drop)
            if len(kept := old.filter(pc.invert(pc.and_(dropped, where(old)) if where else dropped))) < len(old):
                transaction.put(name, pa.concat_tables([kept, added.pop(name)]) if name in added else kept)
        for name, rows in added.items():
            transaction.append(name, rows, is_last=fullness(self._ledger, part, {self.name: len(rows)}) >= 1)
