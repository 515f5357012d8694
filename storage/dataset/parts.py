"""A table's files. New rows fill a file that has room, so files stay few although no row ever moves to another."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import count

import pyarrow as pa
import pyarrow.compute as pc

from negfocus_storage.dataset.layout import TABLES
from negfocus_storage.dataset.ledger import Ledger, Transaction
from negfocus_storage.parquet import among

FULL_BYTES = 4 << 20
_SPARE_PARTS = 8


def part_with_room(ledger: Ledger, *tables: str, full: int) -> str:
    """The fullest one that is not full, by a name that all of `tables` share."""
    sizes: dict[str, int] = {}
    for table in tables:
        for name in ledger.parts(table):
            part = name.rpartition("/")[2]
            sizes[part] = sizes.get(part, 0) + ledger.files[name].size
    unused = next(part for part in map("part-{:06}.parquet".format, count()) if part not in sizes)
    return max((part for part, size in sizes.items() if size < full), key=sizes.__getitem__, default=unused)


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

    def __init__(self, ledger: Ledger, name: str, key: str, full: int = FULL_BYTES // 4) -> None:
        self._ledger, self.name, self._key, self._full = ledger, name, key, full
        self._keys: dict[str, tuple[str, pa.Array]] = {}  # each file's checksum and keys

    def _keys_of(self, name: str) -> pa.Array:
        stored = self._ledger.files[name]
        if name not in self._keys or self._keys[name][0] != stored.sha256:
            self._keys[name] = stored.sha256, pc.unique(self._ledger.read(name, [self._key])[self._key])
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
        target = f"{self.name}/{part_with_room(self._ledger, self.name, full=self._full)}" if add else None
        for name in sorted({*self._holding(drop), *filter(None, [target])}):
            old = read_or_empty(self._ledger, self.name, name.rpartition("/")[2])
            dropped = among(old[self._key], drop)
            new = old.filter(pc.invert(pc.and_(dropped, where(old)) if where else dropped))
            if name == target:
                transaction.put(name, pa.concat_tables([new, pa.Table.from_pylist(add, TABLES[self.name])]))
            elif len(new) < len(old):
                transaction.put(name, new)
