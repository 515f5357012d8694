"""The `documents` and `negations` tables. An article's rows lie in one file of each, under the same name.

A new version of an article takes the old one's place in those files, so a reader sees one or the other.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from negfocus_storage.dataset.article import Article
from negfocus_storage.dataset.layout import PAIR
from negfocus_storage.dataset.ledger import Ledger, Transaction
from negfocus_storage.dataset.parts import fullness, part_with_room, read_or_empty
from negfocus_storage.parquet import among

_KEY = "document_key"


class ArticleTables:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def parts(self) -> dict[str, int]:
        """Each part that has articles, and how many."""
        counts = ((name, self._ledger.files[name].rows) for name in self._ledger.parts("documents"))
        return {name.rpartition("/")[2]: rows for name, rows in counts if rows}

    def documents(self, part: str, columns: Sequence[str]) -> pa.Table:
        return self._ledger.read(f"documents/{part}", columns)

    def scan(self, columns: Sequence[str]) -> Iterator[tuple[str, pa.Table]]:
        return ((part, self.documents(part, columns)) for part in self.parts())

    def sentences(self, part: str, key: str) -> set[str]:
        rows = self._ledger.read(f"negations/{part}", [_KEY, "sentence"])
        return set(rows.filter(pc.equal(rows[_KEY], key))["sentence"].to_pylist())

    def write(
        self, transaction: Transaction, tables: Mapping[str, pa.Table], places: Mapping[str, tuple[str, str] | None]
    ) -> None:
        """Store the articles in `places`, each with the part and key that it replaces."""
        new_part = part_with_room(self._ledger, *PAIR)
        by_part: dict[str, dict[str, str | None]] = defaultdict(dict)
        for key, place in places.items():
            by_part[place[0] if place else new_part][key] = place[1] if place else None
        for part, keys in by_part.items():
            own = {table: tables[table].filter(among(tables[table][_KEY], keys)) for table in PAIR}
            old_keys = list(filter(None, keys.values()))
            fills = fullness(self._ledger, part, {table: len(rows) for table, rows in own.items()}) >= 1
            for table, new in own.items():
                if not old_keys:
                    transaction.append(f"{table}/{part}", new, is_last=fills)
                    continue
                old = read_or_empty(self._ledger, table, part)
                new = _KEEP[table](old.filter(replaced := among(old[_KEY], old_keys)), new)
                transaction.put(f"{table}/{part}", pa.concat_tables([old.filter(pc.invert(replaced)), new]))

    def amend(self, transaction: Transaction, part: str, articles: Collection[Article]) -> None:
        """Change columns of `documents` that `negations` does not have."""
        old, rows = read_or_empty(self._ledger, "documents", part), {one.document_key: one.to_row() for one in articles}
        new = [row | rows.get(row[_KEY], {}) for row in old.to_pylist()]
        transaction.put(f"documents/{part}", pa.Table.from_pylist(new, old.schema))

    def remove(self, transaction: Transaction, part: str, keys: Collection[str]) -> dict[str, int]:
        """Returns what to add to the run's counts."""
        removed = {}
        for table in PAIR:
            old = read_or_empty(self._ledger, table, part)
            transaction.put(f"{table}/{part}", new := old.filter(pc.invert(among(old[_KEY], keys))))
            removed[table] = len(old) - len(new)
        return {"removed": removed["documents"], "negations_removed": removed["negations"]}


def _keep_columns(old: pa.Table, new: pa.Table, identity: Sequence[str], kept: Sequence[str]) -> pa.Table:
    """`new`, with the `kept` values of the old rows that it makes again."""
    if not len(old):
        return new

    def identities(table: pa.Table) -> Iterator[tuple[Any, ...]]:
        columns = (pc.add(table["sentence_start"], table[name]) if name != _KEY else table[name] for name in identity)
        return zip(*(column.to_pylist() for column in columns), strict=True)

    rows = {one: row for row, one in enumerate(identities(old))}
    same = pa.array([rows.get(one) for one in identities(new)], pa.int64())
    for name in kept:
        new = new.set_column(new.schema.get_field_index(name), name, pc.coalesce(old[name].take(same), new[name]))
    return new


_KEEP = {
    "negations": lambda old, new: _keep_columns(old, new, [_KEY, "cue_start", "verb_start"], ["negation_id", "run_id"]),
    "documents": lambda old, new: _keep_columns(old, new, [_KEY], ["text", "run_id"]),
}
