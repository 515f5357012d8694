"""What the finished shards say about each input: which rows stand, and what is left to do."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import BaseModel

from negfocus_storage.dataset.layout import Stored
from negfocus_storage.dataset.taper import Taper
from negfocus_storage.inputs import InputFile

CUT_SHORT = "cut short"  # in place of a stamp, for a file of which --limit read only the start


class Entry(BaseModel):
    """A finished shard: several whole inputs, or one part of one."""

    id: str
    inputs: dict[str, str]  # each source's stamp before it was read
    reading: str  # the reading options that differ from the defaults
    part: int = 0
    parts: int = 1
    taper: Taper | None = None  # what the parts were cut by
    model_version: str
    documents: int
    files: dict[str, Stored]
    sequence: int = 0  # later entries have higher ones
    slot: int | None = None  # None while its files are held back from readers
    damaged: bool = False


class _Key(NamedTuple):
    """What the parts of one reading of one state of an input have in common."""

    stamp: str
    reading: str
    parts: int
    taper: Taper | None


def _key(entry: Entry, source: str) -> _Key:
    return _Key(entry.inputs[source], entry.reading, entry.parts, entry.taper)


@dataclass(frozen=True, slots=True)
class _Edition:
    key: _Key
    parts: dict[int, Entry]  # the latest of each

    @property
    def whole(self) -> bool:
        return len(self.parts) == self.key.parts and self.key.stamp != CUT_SHORT

    def has(self, entry: Entry) -> bool:
        return self.parts.get(entry.part) is entry


@dataclass(frozen=True, slots=True)
class Pending:
    """An input to annotate. If an earlier run did some parts, it must be cut in the same places."""

    file: InputFile
    reason: str
    taper: Taper | None = None
    done: frozenset[int] = frozenset()


class History:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self._entries: dict[str, list[Entry]] = defaultdict(list)
        for entry in sorted(entries, key=lambda entry: entry.sequence):
            self.add(entry)
        self._standing: dict[str, tuple[_Edition, _Edition]] = {}

    def add(self, entry: Entry) -> None:
        self._standing = {}
        for source in entry.inputs:
            self._entries[source].append(entry)

    @property
    def sources(self) -> Collection[str]:
        return self._entries.keys()

    def _editions(self, source: str) -> tuple[_Edition, _Edition]:
        """The edition that readers should see, which is the latest whole one, and the latest of all."""
        if source not in self._standing:
            editions: dict[_Key, _Edition] = {}
            for entry in self._entries[source]:
                key = _key(entry, source)
                editions[key] = editions.pop(key, _Edition(key, {}))
                editions[key].parts[entry.part] = entry
            latest_first = list(editions.values())[::-1]
            self._standing[source] = next((e for e in latest_first if e.whole), latest_first[0]), latest_first[0]
        return self._standing[source]

    def pending(self, file: InputFile, reading: str, model_version: str | None) -> Pending | None:
        """With a `model_version`, what another model wrote counts as not done."""
        if file.source not in self._entries:
            return Pending(file, "new")
        for edition in reversed(self._editions(file.source)):
            if file.stamp and (edition.key.stamp, edition.key.reading) == (file.stamp, reading):
                sound = {part: entry for part, entry in edition.parts.items() if not entry.damaged}
                done = frozenset(part for part, entry in sound.items() if model_version in (None, entry.model_version))
                if len(done) == edition.key.parts:
                    return None
                reason = "unfinished" if not edition.whole else "older model" if sound == edition.parts else "damaged"
                return Pending(file, reason, edition.key.taper, done)
        stamp = self._editions(file.source)[1].key.stamp
        return Pending(file, {CUT_SHORT: "unfinished", file.stamp or None: "other options"}.get(stamp, "changed"))

    def replaces_nothing(self, entry: Entry) -> bool:
        return all(
            _key(other, source) == _key(entry, source) and other.part != entry.part
            for source in entry.inputs
            for other in self._entries.get(source, ())
        )

    def worth_keeping(self, entry: Entry) -> set[str]:
        """The sources whose rows in this entry are current, or will be when their other parts are done."""
        return {
            source
            for source, stamp in entry.inputs.items()
            for shown, latest in [self._editions(source)]
            if shown.has(entry) or (latest.has(entry) and stamp != CUT_SHORT)
        }

    def is_current(self, entry: Entry) -> bool:
        return all(self._editions(source)[0].has(entry) for source in entry.inputs)
