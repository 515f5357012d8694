"""Brings the ledger in line with tables that it does not match: copied, restored, edited, or of format 1.

No row that can be read is deleted. An article that has lost rows is marked, and annotated again when it is next read.
"""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from negfocus.errors import NegfocusError
from negfocus_storage.dataset.layout import (
    FORGOTTEN,
    INPUTS,
    LEDGER,
    PAIR,
    SEEN,
    TABLES,
    list_files,
    mark_format,
    newer_format,
    table_of,
)
from negfocus_storage.dataset.ledger import Ledger, Transaction
from negfocus_storage.dataset.migration import remove_old_records, upgrade
from negfocus_storage.parquet import among
from negfocus_storage.schema import FORMAT_KEY, FORMAT_VERSION, SCHEMAS

_AT_ONCE = 32  # files in a transaction, which bounds the extra space and what a crash undoes
_FIRST = "part-000000.parquet"
_FROM_NEGATIONS = ("document_key", "doc_id", "source", "title", "url", "published", "meta", "run_id")


def mend(ledger: Ledger, verify: bool = False) -> list[str]:
    """Returns the files that were not as recorded."""
    if differing := ledger.differences(verify):
        _Mending(ledger).run(differing)
    if missing := [table for table in SCHEMAS if not ledger.parts(table)]:
        with ledger.transaction() as transaction:
            for table in missing:  # so that a table without rows still opens
                transaction.put(f"{table}/{_FIRST}", TABLES[table].empty_table())
    mark_format(ledger.dataset)
    remove_old_records(ledger.dataset)
    return differing


def outdates_inputs(differing: Sequence[str]) -> bool:
    """Whether every input must be read again, since the tables may lack what was once read."""
    return any(table_of(name) != "runs" for name in differing)


class _Mending:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._url = ledger, ledger.dataset.url
        self._found = list_files(ledger.dataset)

    def run(self, differing: Sequence[str]) -> None:
        if lost := [name for name in differing if table_of(name) == FORGOTTEN and name not in self._found]:
            raise NegfocusError(
                f"{self._url}/{lost[0]} is missing, so forgotten articles would come back. "
                f"Restore it, or delete {LEDGER} to go on without it."
            )
        caches = [name for name in {*self._found, *self._ledger.files} if table_of(name) in (INPUTS, SEEN)]
        caches = caches if outdates_inputs(differing) else []
        names = {f"documents/{name.rpartition('/')[2]}" if table_of(name) in PAIR else name for name in differing}
        work = sorted(name for name in names.difference(caches) if table_of(name) != "runs")
        for start in range(0, len(work) + 1, _AT_ONCE):
            with self._ledger.transaction() as transaction:
                for name in caches if start == 0 else ():
                    transaction.remove(name)
                for name in work[start : start + _AT_ONCE]:
                    if table_of(name) == "documents":
                        self._mend_part(transaction, name.rpartition("/")[2])
                    else:
                        self._keep(transaction, name, *self._read(transaction, name))
                if start + _AT_ONCE > len(work):
                    self._mend_runs(transaction, [name for name in differing if table_of(name) == "runs"])
                mark_format(self._ledger.dataset)  # which keeps an older release from writing from here on

    def _read(self, transaction: Transaction, name: str) -> tuple[pa.Table, bool]:
        """A file's rows with today's columns, and whether it stands so already."""
        schema = TABLES[table_of(name)]
        if name not in self._found:
            transaction.files[name] = None
            return schema.empty_table(), False
        rows = self._ledger.read(name)
        transaction.adopt(name, len(rows))
        version = int((rows.schema.metadata or {}).get(FORMAT_KEY, 0))
        if version > FORMAT_VERSION:
            raise newer_format(f"{self._url}/{name}", version)
        if version == FORMAT_VERSION and rows.schema.equals(schema):
            return rows, True
        foreign = [column for column in rows.column_names if column not in schema.names and column[:2] != "__"]
        try:
            if not foreign and set(schema.names[:3]) <= set(rows.column_names):
                return upgrade(rows, schema), False
        except pa.ArrowException as error:
            foreign = [str(error)]
        raise NegfocusError(
            f"{self._url}/{name} does not have the columns of this table ({', '.join(foreign) or 'some are missing'}). "
            "Restore it or move it out of the dataset, or choose another --out."
        )

    def _keep(self, transaction: Transaction, name: str, rows: pa.Table, stands: bool) -> None:
        if not stands and (name in self._found or table_of(name) in PAIR):
            transaction.put(name, rows)

    def _mend_runs(self, transaction: Transaction, names: Sequence[str]) -> None:
        """Format 1 has a file for each run. They become one."""
        read = {name: self._read(transaction, name) for name in names}
        old = {name: rows for name, (rows, stands) in read.items() if name in self._found and not stands}
        if old:
            transaction.put(merged := max(old), pa.concat_tables(old.values()))
            for name in old.keys() - {merged}:
                transaction.remove(name)

    def _mend_part(self, transaction: Transaction, part: str) -> None:
        negations, stands = self._read(transaction, f"negations/{part}")
        self._keep(transaction, f"negations/{part}", negations, stands)
        documents, stands = self._read(transaction, f"documents/{part}")
        found = negations.group_by("document_key").aggregate([([], "count_all")])
        counts = found["count_all"].take(pc.index_in(documents["document_key"], found["document_key"])).fill_null(0)
        lacking = pc.less(counts, documents["negations"]).fill_null(False)
        if pc.any(lacking).as_py():
            marked = pc.if_else(lacking, None, documents["model_version"])
            documents = documents.set_column(documents.schema.get_field_index("model_version"), "model_version", marked)
            stands = False
        orphans = negations.filter(pc.invert(pc.is_in(negations["document_key"], documents["document_key"])))
        if len(orphans):
            documents, stands = pa.concat_tables([documents, self._documents_of(orphans, part)]), False
        self._keep(transaction, f"documents/{part}", documents, stands)

    def _documents_of(self, orphans: pa.Table, part: str) -> pa.Table:
        """What negations can tell of articles whose own rows are lost."""
        rows: dict[str, dict[str, object]] = {}
        counts = {row["values"]: row["counts"] for row in pc.value_counts(orphans["document_key"]).to_pylist()}
        for row in orphans.select(_FROM_NEGATIONS).to_pylist():
            rows[row["document_key"]] = row | {"negations": counts[row["document_key"]]}
        for name in (name for name in self._found if table_of(name) == "documents"):
            if pc.any(among(self._ledger.read(name, ["document_key"])["document_key"], rows)).as_py():
                raise NegfocusError(
                    f"{self._url}/negations/{part} has rows of articles in {name}. An article's rows must be in files "
                    "of the same name. Restore the files as they were written, or move a stray copy out."
                )
        return pa.Table.from_pylist(list(rows.values()), TABLES["documents"])
