"""How far a run has come with each input, and the record that is kept of it once all its articles are stored."""

import json
from collections.abc import Collection, Sequence
from dataclasses import asdict
from heapq import nlargest
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from negfocus_storage.dataset.ledger import Transaction
from negfocus_storage.dataset.options import InputOptions
from negfocus_storage.dataset.plan import UNFINISHED, InputRecord, Pending
from negfocus_storage.dataset.store import Store
from negfocus_storage.parquet import among
from negfocus_storage.readers.records import Reject
from negfocus_storage.urls import login_of

# These say for certain that there is no article to hold. Behind any other reject, one that is stored may be hidden.
_NO_ARTICLE = {"language", "empty", "status", "format"}
_MOST_EARLIER = 3  # a place has more than one only after runs that died, or could not read all of the input


class Progress:
    def __init__(self, pending: Pending, options: InputOptions) -> None:
        self.file, self.record = pending.file, pending.record
        self.source = pending.file.source
        self.options = options.to_json(self.source)
        # Whatever these bytes give at a place is the article that they gave there before, however it is read.
        self.same_bytes = bool(self.record and self.record.has_articles and self.file.stamp == self.record.stamp != "")
        now, last_options = json.loads(self.options), self.record.options if self.record else self.options
        self.changed_options = _differing(now, last_options)
        self._read_with = (self.record and self.record.read_with) or last_options
        # The options that its articles were not read with, unless they name it.
        self.untried_options = _differing(now, self._read_with) - {"own", *now.get("own", ())}
        self.is_refused = False  # it has changed, and those options read held articles as others
        # Whether it is to be read otherwise by options that name it, and by no others.
        self.is_asked_for = bool(self.changed_options and "own" in now and self.changed_options <= {"own", *now["own"]})
        self.is_whole: bool | None = None  # None while more of it is to come
        self.has_articles = False
        self.reject_kinds: set[str] = set()
        self.misread = 0
        self.unstored = 0  # its articles that wait for the model

    @property
    def is_reread(self) -> bool:
        return self.same_bytes and bool(self.changed_options)

    @property
    def is_sound(self) -> bool:
        return bool(self.is_whole and self.has_articles and self.reject_kinds <= _NO_ARTICLE and not self.misread)

    @property
    def is_done(self) -> bool:
        return self.is_whole is not None and not self.unstored

    def to_record(self) -> InputRecord:
        if self.record and self.same_bytes and not self.is_whole:
            return self.record
        kinds = self.reject_kinds
        is_broken = not self.is_whole or "truncated" in kinds or ("malformed" in kinds and not self.has_articles)
        return InputRecord(
            self.source,
            self.file.stamp if self.is_whole else UNFINISHED,
            self.options,
            self.has_articles or self.same_bytes,
            sound=self.is_sound,
            never_whole=is_broken and (self.record is None or self.record.never_whole),
            login=self.file.secret_url and login_of(self.file.secret_url),
            read_with=self._read_with if self.misread or not self.has_articles else None,
        )


def _differing(options: dict[str, Any], stored: str) -> set[str]:
    others = json.loads(stored)
    return {name for name in {*options, *others} if options.get(name) != others.get(name)}


def earlier_places(store: Store, places: Collection[tuple[str, str]]) -> dict[tuple[str, str], list[str]]:
    """The last few keys that earlier runs saw at these places of these sources, the latest first."""
    found: dict[tuple[str, str], list[tuple[float, str]]] = {}
    names = {place for _, place in places}
    for rows in store.seen.find({source for source, _ in places}):
        for row in rows.filter(pc.and_(_is_earlier(rows, store), among(rows["place"], names))).to_pylist():
            if (place := (row["source"], row["place"])) in places:
                found[place] = nlargest(_MOST_EARLIER, [*found.get(place, ()), (row["when"], row["document_key"])])
    return {place: [key for _, key in sightings] for place, sightings in found.items()}


def save_rejects(
    store: Store,
    transaction: Transaction,
    inputs: dict[str, Progress],
    rejects: Sequence[Reject],
    held: Collection[tuple[str, str]],
) -> None:
    """A reading's rejects replace its input's earlier ones. `held` has the places whose articles are stored.

    An input that only has other options keeps its rejects but for those that the options mend, and gets no new ones.
    """
    reread = {source for source, progress in inputs.items() if progress.is_reread}
    listed = {(row["source"], row["place"]) for rows in store.rejects.find(reread) for row in rows.to_pylist()}
    tally, new = store.run.tally, []
    for reject in rejects:
        progress, place = inputs[reject.source], (reject.source, reject.place)
        progress.reject_kinds.add(reject.kind)
        if progress.is_reread or (progress.same_bytes and place in held):
            progress.misread += place not in listed
            continue
        new.append(asdict(reject) | {"run_id": store.run.run_id})
        tally.rejects[reject.kind] += 1
        example = reject.reason.replace("--for FILE:", f"--for {reject.source.rpartition('/')[2]}:")
        tally.examples.setdefault(reject.kind, f"{reject.source}, {reject.place}: {example}")
    partly = {source for source in reread if inputs[source].reject_kinds or not inputs[source].is_whole}

    def is_outdated(rows: pa.Table) -> pa.ChunkedArray:
        stays = [
            row["source"] in partly and row["kind"] != "failed" and (row["source"], row["place"]) not in held
            for row in (rows.to_pylist() if partly else ())
        ]
        return pc.and_not(_is_earlier(rows, store), pa.array(stays, pa.bool_()) if partly else False)

    store.rejects.change(transaction, new, inputs, is_outdated)


def save_records(store: Store, transaction: Transaction, done: Sequence[Progress]) -> None:
    """What an input held before goes off its list, unless it may still be there behind something unreadable."""
    records = {progress.source: progress.to_record() for progress in done}
    store.inputs.change(transaction, list(map(asdict, records.values())), records)
    doubtful = {progress.source for progress in done if not progress.is_sound}

    def sightings(rows: pa.Table) -> pa.ChunkedArray:
        return pc.binary_join_element_wise(rows["source"], rows["document_key"], "\n")

    renewed = (rows.filter(pc.invert(_is_earlier(rows, store))) for rows in store.seen.find(doubtful))
    again = pa.chunked_array([chunk for rows in renewed for chunk in sightings(rows).chunks], pa.string())

    def is_outdated(rows: pa.Table) -> pa.ChunkedArray:
        stays = pc.and_not(among(rows["source"], doubtful), pc.is_in(sightings(rows), again)) if doubtful else False
        return pc.and_not(_is_earlier(rows, store), stays)

    store.seen.change(transaction, drop=records, where=is_outdated)


def save_failures(store: Store, failures: dict[str, str]) -> None:
    rows = [
        {"source": source, "place": "file", "kind": "failed", "reason": reason, "run_id": store.run.run_id}
        for source, reason in failures.items()
    ]
    with store.transaction() as (transaction, _):
        store.rejects.change(transaction, rows, failures, lambda rows: pc.equal(rows["kind"], "failed"))


def _is_earlier(rows: pa.Table, store: Store) -> pa.ChunkedArray:
    return pc.not_equal(rows["run_id"], store.run.run_id).fill_null(True)
