"""The record of a dataset's files, and the one way to change them: several at a time, or not at all.

New content is staged, the changes are recorded, and then the files are moved into place. After a crash, the next run
finishes the moves. The record holds nothing that the tables cannot tell, so it is never a reason to delete a row.
"""

import hashlib
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import BaseModel, ValidationError

from negfocus.errors import NegfocusError
from negfocus_storage.dataset.layout import LEDGER, PAIR, STAGED, TABLES, list_files, table_of
from negfocus_storage.folder import Folder, Stat
from negfocus_storage.index.embedded import MARK, with_index
from negfocus_storage.parquet import to_parquet

_MOST_GROUPS = 32


class Stored(BaseModel):
    """What a file was when it was written."""

    sha256: str
    size: int
    stamp: str
    rows: int
    index: str = ""  # the mark of the index that it is known to have


class _Change(BaseModel):
    staged: str | None  # None removes the file
    before: Stored | None


class _Record(BaseModel):
    files: dict[str, Stored] = {}  # as they are once the changes are made
    changes: dict[str, _Change] = {}
    counts: dict[str, dict[str, int]] = {}  # by its id, what a run has done that its row in `runs` does not yet say


class Ledger:
    def __init__(self, dataset: Folder, check_lock: Callable[[], None] = lambda: None) -> None:
        self.dataset = dataset
        self._check_lock = check_lock
        self._record = _Record()
        with suppress(FileNotFoundError, ValidationError):
            self._record = _Record.model_validate_json(dataset.read(LEDGER))

    @property
    def files(self) -> dict[str, Stored]:
        return self._record.files

    @property
    def counts(self) -> dict[str, dict[str, int]]:
        return self._record.counts

    def parts(self, table: str) -> list[str]:
        return sorted(name for name in self.files if table_of(name) == table)

    def distinct(self, name: str, column: str) -> pa.Array:
        return self.read(name, [column], read_dictionary=[column])[column].unique().dictionary_decode()

    def read(self, name: str, columns: Sequence[str] | None = None, **options: Any) -> pa.Table:
        with self._opened(name, whole=not columns, **options) as file:
            return file.read(columns, use_threads=False)

    def read_groups(self, name: str) -> list[pa.Table]:
        with self._opened(name, whole=True) as file:
            return [file.read_row_group(group, use_threads=False) for group in range(file.num_row_groups)]

    @contextmanager
    def _opened(self, name: str, whole: bool, **options: Any) -> Iterator[pq.ParquetFile]:
        with self.naming_damage(name), self.dataset.open_ranges(name) as file:
            source = pa.BufferReader(file.read()) if whole else file
            yield pq.ParquetFile(source, page_checksum_verification=True, **options)

    @contextmanager
    def naming_damage(self, name: str) -> Iterator[None]:
        try:
            yield
        except (pa.ArrowException, OSError) as error:
            if isinstance(error, MemoryError | FileNotFoundError) or getattr(error, "errno", None):
                raise  # the fault is not the file's
            raise NegfocusError(
                f"{self.dataset.url}/{name} is damaged ({str(error).strip()}). Restore it from a backup, or move it "
                "out of the dataset and run again: what it held is then annotated again, if the inputs still hold it."
            ) from None

    def differences(self, verify: bool = False, mid_change: bool = False) -> list[str]:
        """The files that are missing, unknown or not as recorded. With `mid_change`, a recorded move may be unmade."""
        found = list_files(self.dataset)
        return [
            name
            for name in sorted({*found, *self.files})
            if not self._is(name, found.get(name), self.files.get(name), verify)
            and not (mid_change and self._awaits_change(name, found.get(name)))
        ]

    def _is(self, name: str, stat: Stat | None, stored: Stored | None, verify: bool = False) -> bool:
        if stat is None or stored is None:
            return stat is None and stored is None
        if verify or not stat.stamp or stat.stamp != stored.stamp:  # a copy has other time stamps
            if stat.size != stored.size or self.dataset.sha256(name) != stored.sha256:
                return False
            stored.stamp = stat.stamp
        return True

    def _awaits_change(self, name: str, stat: Stat | None) -> bool:
        change = self._record.changes.get(name)
        return change is not None and self._is(name, stat, change.before)

    def recover(self) -> None:
        """Finish what a dead run recorded, and remove whatever else it staged."""
        found, staged = list_files(self.dataset), {f"{STAGED}/{name}" for name in self.dataset.files(STAGED)}
        unmade = {
            name: change
            for name, change in self._record.changes.items()
            if (change.staged is None or change.staged in staged) and self._awaits_change(name, found.get(name))
        }
        # Every run writes to `runs`. If that is not as recorded, the record is an old copy and its changes are stale.
        runs = (name for name in found if table_of(name) == "runs" and name not in unmade)
        is_current = all(self._is(name, found[name], self.files.get(name)) for name in runs) if unmade else True
        self._record.changes = unmade if is_current else {}
        self.sweep()

    def index_files(self) -> None:
        """Index those that are still being filled, or were edited, migrated or saved by another program."""
        for name in (name for table in PAIR for name in self.parts(table) if self.files[name].index != MARK.decode()):
            with self.transaction() as transaction:
                transaction.index(name)

    def sweep(self) -> None:
        self._make_changes()
        self._check_lock()
        for name in self.dataset.files(STAGED):
            self.dataset.remove(f"{STAGED}/{name}")

    @contextmanager
    def transaction(self) -> Iterator["Transaction"]:
        """Reads see the files as they were until the block ends. After an error, use a new ledger and `recover`."""
        yield (transaction := Transaction(self))
        if not (transaction.files or transaction.counts != self.counts):
            return
        files = {name: stored for name, stored in (self.files | transaction.files).items() if stored}
        record = _Record.model_construct(files=files, changes=transaction.changes, counts=transaction.counts)
        self._check_lock()
        self.dataset.write(LEDGER, record.model_dump_json().encode())
        self._record = record
        self._make_changes()

    def _make_changes(self) -> None:
        for name, change in list(self._record.changes.items()):
            self._check_lock()
            if change.staged:
                self.dataset.move(change.staged, name)
            else:
                self.dataset.remove(name)
            del self._record.changes[name]


class Transaction:
    """Files are moved into place in the order in which they were put."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self.files: dict[str, Stored | None] = {}
        self.changes: dict[str, _Change] = {}
        self.counts = ledger.counts

    def append(self, name: str, rows: pa.Table, is_last: bool) -> None:
        """The old rows keep their bytes, so a reader who has the old footer still finds them. DuckDB opens files twice.

        Small row groups are slow to query, though, so they are merged with the last rows or when there are many.
        """
        stored = self._ledger.files.get(name)
        if stored and not len(rows):
            return
        groups = self._ledger.read_groups(name) if stored and stored.rows else []
        if is_last or len(groups) >= _MOST_GROUPS:
            self.put(name, pa.concat_tables([group.cast(rows.schema) for group in groups] + [rows]), is_last=is_last)
        else:
            self.put(name, rows, groups)

    def put(self, name: str, table: pa.Table, after: Sequence[pa.Table] = (), is_last: bool = False) -> None:
        """An index takes longer than the rows, so a file that this run may change again gets it at the run's end."""
        schema = TABLES[table_of(name)]
        content = to_parquet(table.cast(schema), [group.cast(schema) for group in after])
        if is_indexed := is_last and table_of(name) in PAIR:
            content = with_index(content, table_of(name))
        self._stage(name, content, len(table) + sum(map(len, after)), is_indexed)

    def index(self, name: str) -> None:
        stored, content = self._ledger.files[name], self._ledger.dataset.read(name)
        with self._ledger.naming_damage(name):
            indexed = with_index(content, table_of(name))
        if indexed is content:
            self.files[name] = stored.model_copy(update={"index": MARK.decode()})
        else:
            self._stage(name, indexed, stored.rows, True)

    def _stage(self, name: str, content: bytes, rows: int, is_indexed: bool) -> None:
        self._ledger.dataset.write(staged := f"{STAGED}/{uuid.uuid4().hex}", content)
        stored = _stored(hashlib.sha256(content).hexdigest(), self._ledger.dataset.stat(staged), rows)
        stored.index = MARK.decode() * is_indexed
        self._change(name, staged, stored)

    def remove(self, name: str) -> None:
        self._change(name, None, None)

    def adopt(self, name: str, rows: int) -> None:
        """Record a file as it stands."""
        dataset = self._ledger.dataset
        self.files[name] = _stored(dataset.sha256(name), dataset.stat(name), rows)

    def _change(self, name: str, staged: str | None, after: Stored | None) -> None:
        assert name not in self.changes, f"{name} is changed twice in one transaction"
        self.changes[name] = _Change(staged=staged, before=self.files.get(name, self._ledger.files.get(name)))
        self.files[name] = after


def _stored(sha256: str, stat: Stat, rows: int) -> Stored:
    return Stored(sha256=sha256, size=stat.size, stamp=stat.stamp, rows=rows)
