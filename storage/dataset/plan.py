"""Which inputs a run has to read."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from negfocus_storage.dataset.article import Versions
from negfocus_storage.dataset.key_set import KeySet
from negfocus_storage.dataset.options import InputOptions
from negfocus_storage.dataset.store import Store
from negfocus_storage.inputs import InputFile

UNFINISHED = "unfinished"  # in place of a stamp, for a file of which --limit read only the start


@dataclass(frozen=True, slots=True)
class InputRecord:
    """The last reading of an input, all of whose articles are stored."""

    source: str
    stamp: str  # from before it was read
    options: str
    has_articles: bool
    sound: bool  # so that an article which it did not give is one that it does not hold
    never_whole: bool  # it has only been seen cut short or damaged, so it may hold anything
    login: str | None  # None if its URL has no secret
    read_with: str | None = None  # the options that gave its articles, where the last ones read them otherwise


@dataclass(frozen=True, slots=True)
class Pending:
    file: InputFile
    reason: str
    record: InputRecord | None = None


def read_records(store: Store, sources: Collection[str]) -> dict[str, InputRecord]:
    return {row["source"]: InputRecord(**row) for rows in store.inputs.find(sources) for row in rows.to_pylist()}


def find_pending(
    store: Store, files: Sequence[InputFile], options: InputOptions, refresh_to: Versions | None
) -> list[Pending]:
    records = read_records(store, [file.source for file in files])
    outdated = _sources_with_outdated_rows(store, refresh_to) if refresh_to else set()

    def reason(file: InputFile) -> str | None:
        if (record := records.get(file.source)) is None:
            return "new"
        if not file.stamp or file.stamp != record.stamp:
            return UNFINISHED if record.stamp == UNFINISHED else "changed" if file.stamp else "has no stamp"
        if record.options != options.to_json(file.source):
            return "other options"
        return "out of date" if file.source in outdated else None

    return [Pending(file, why, records.get(file.source)) for file in files if (why := reason(file))]


def is_outdated(documents: pa.Table, versions: Versions) -> pa.ChunkedArray:
    model = pc.equal(documents["model_version"], versions.model_version)
    return pc.invert(pc.and_(model, pc.equal(documents["stages"], versions.stages)).fill_null(False))


def _sources_with_outdated_rows(store: Store, versions: Versions) -> set[str]:
    def outdated_keys() -> Iterable[pa.ChunkedArray]:
        for part, made_by in store.articles.scan(["model_version", "stages"]):
            if np.any(outdated := is_outdated(made_by, versions)):
                yield store.articles.documents(part, ["document_key"])["document_key"].filter(outdated)

    keys = KeySet(outdated_keys())
    seen = store.seen.scan(["source", "document_key"]) if keys else ()
    return {
        source for rows in seen for source in rows["source"].filter(keys.has(rows["document_key"])).unique().tolist()
    }
