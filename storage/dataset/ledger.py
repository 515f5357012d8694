"""The one writer of what readers see. Each change is recorded before it is made, so a crash only delays it."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import count

from pydantic import ValidationError

from negfocus_storage.dataset.history import Entry, History
from negfocus_storage.dataset.layout import (
    HELD,
    LOCK,
    PUBLISHED,
    SHARD_TABLES,
    STAGED,
    Stored,
    no_rows,
    slot_file,
    slot_of,
    staged_file,
    store,
)
from negfocus_storage.folder import Folder, Stat, explained
from negfocus_storage.lock import exclusive

Trim = tuple[Entry, set[str]]  # an entry, and the sources to keep of it


@contextmanager
def open_ledger(dataset: Folder, verify: bool = False) -> Iterator["Ledger"]:
    """Lock the dataset, and finish or undo whatever a dead run left."""
    with explained(f"write to {dataset.url}"), exclusive(dataset, LOCK) as check_lock:
        ledger = Ledger(dataset, check_lock)
        ledger.recover(verify)
        yield ledger


def read_entries(dataset: Folder) -> dict[str, Entry | None]:
    """Each record by its file's name, or None for one that is damaged."""
    entries: dict[str, Entry | None] = {}
    for name in (f"{folder}/{name}" for folder in (HELD, PUBLISHED) for name in dataset.files(folder)):
        try:
            entries[name] = Entry.model_validate_json(dataset.read(name))
        except (ValidationError, FileNotFoundError):
            entries[name] = None
    return entries


def _record_file(entry: Entry) -> str:
    return f"{HELD}/{entry.id}.json" if entry.slot is None else f"{PUBLISHED}/{entry.slot:06}.json"


class Ledger:
    """A shard's files take a numbered slot. A freed one is emptied and reused, so no file vanishes under a reader."""

    def __init__(self, dataset: Folder, check_lock: Callable[[], None]) -> None:
        self.dataset = dataset
        self._check_lock = check_lock
        self._entries: dict[str, Entry] = {}
        self.history = History([])

    @property
    def entries(self) -> Collection[Entry]:
        return self._entries.values()

    def recover(self, verify: bool) -> None:
        records = read_entries(self.dataset)
        self._entries = {entry.id: entry for entry in records.values() if entry}  # published wins over held
        for name, entry in records.items():
            if entry is None or self._entries[entry.id] is not entry:
                self.dataset.remove(name)
        found = {f"{f}/{name}": stat for f in (*SHARD_TABLES, STAGED) for name, stat in self.dataset.files(f).items()}
        for entry in list(self.entries):
            self._restore(entry, found, verify)
        self._empty_free_slots()
        self.sweep()
        self.history = History(self.entries)

    def _restore(self, entry: Entry, found: dict[str, Stat], verify: bool) -> None:
        before = entry.model_copy(deep=True)
        for table, stored in entry.files.items():
            name = staged_file(entry.id, table)
            if entry.slot is not None:
                staged, name = name, slot_file(table, entry.slot)
                if staged in found:
                    self.dataset.move(staged, name)
                    found[name] = self.dataset.stat(name)
            if name in found and found[name].stamp == stored.stamp and not verify:
                continue
            if name in found and self.dataset.sha256(name) == stored.sha256:
                entry.files[table] = Stored(sha256=stored.sha256, stamp=found[name].stamp)
            elif entry.slot is None:
                self._forget(entry)
                return
            else:  # The entry's other tables stay, in case its inputs are gone.
                entry.files[table], entry.damaged = store(self.dataset, name, no_rows(table)), True
        if entry != before:
            self._save(entry)

    def commit(self, entry: Entry) -> None:
        """Record a finished shard. New rows are shown at once; rows that replace others wait for `settle`."""
        entry.sequence = 1 + max((other.sequence for other in self.entries), default=0)
        if self.history.replaces_nothing(entry):
            self._publish(entry, self._free_slot())
        else:
            self._save(entry)
        self.history.add(entry)

    def trims(self, deleted: Collection[str]) -> list[Trim]:
        """The entries that hold both current and outdated rows."""
        kept = ((entry, self.history.worth_keeping(entry).difference(deleted)) for entry in self.entries)
        return [(entry, sources) for entry, sources in kept if 0 < len(sources) < len(entry.inputs)]

    def settle(self, trimmed: Sequence[tuple[Entry, Entry]], deleted: Collection[str]) -> None:
        """Put every replacement in place. `trimmed` pairs each of `trims` with its staged, trimmed copy."""
        for old, new in trimmed:
            if old.slot is None:
                self._save(new)
                self._forget(old)
            else:
                self._publish(new, old.slot)
                del self._entries[old.id]
        history = History(self.entries)
        for entry in [entry for entry in self.entries if not history.worth_keeping(entry).difference(deleted)]:
            self._forget(entry)
        for entry in [entry for entry in self.entries if entry.slot is None and history.is_current(entry)]:
            held = _record_file(entry)
            self._publish(entry, self._free_slot())
            self.dataset.remove(held)
        self._empty_free_slots()
        self.sweep()
        self.history = History(self.entries)

    def sweep(self) -> None:
        """Remove staged files that no entry needs."""
        self._check_lock()
        for name in self.dataset.files(STAGED):
            if name.partition(".")[0] not in self._entries:
                self.dataset.remove(f"{STAGED}/{name}")

    def _publish(self, entry: Entry, slot: int) -> None:
        entry.slot = slot
        self._save(entry)
        for table in SHARD_TABLES:
            self.dataset.move(staged_file(entry.id, table), slot_file(table, slot))

    def _free_slot(self) -> int:
        taken = {entry.slot for entry in self.entries}
        return next(slot for slot in count() if slot not in taken)

    def _empty_free_slots(self) -> None:
        taken = {entry.slot for entry in self.entries}
        for table in SHARD_TABLES:
            sizes = {slot_of(name): stat.size for name, stat in self.dataset.files(table).items()}
            for slot in {0, *sizes} - taken:  # Slot 0 is always there, so that a table without rows still opens.
                if slot is not None and sizes.get(slot) != len(no_rows(table)):
                    self._check_lock()
                    self.dataset.write(slot_file(table, slot), no_rows(table))

    def _save(self, entry: Entry) -> None:
        self._check_lock()
        self.dataset.write(_record_file(entry), entry.model_dump_json().encode())
        self._entries[entry.id] = entry

    def _forget(self, entry: Entry) -> None:
        self._check_lock()
        self.dataset.remove(_record_file(entry))
        del self._entries[entry.id]
