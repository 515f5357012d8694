"""Which inputs a run has to annotate."""

from collections.abc import Sequence

from negfocus_storage.dataset.history import History, Pending
from negfocus_storage.dataset.layout import check_format, open_dataset
from negfocus_storage.dataset.ledger import read_entries
from negfocus_storage.folder import explained
from negfocus_storage.inputs import InputFile, list_inputs, still_exists
from negfocus_storage.readers.records import ReadOptions


def find_pending(
    files: Sequence[InputFile], history: History, reading: ReadOptions, refresh_to: str | None
) -> list[Pending]:
    options = reading.model_dump_json(exclude_defaults=True)
    return [pending for file in files if (pending := history.pending(file, options, refresh_to))]


def find_deleted(files: Sequence[InputFile], history: History) -> set[str]:
    """Inputs that are gone, which is not the same as left out of this run."""
    return {source for source in set(history.sources) - {file.source for file in files} if not still_exists(source)}


def preview(inputs: Sequence[str], out: str, reading: ReadOptions, refresh_to: str | None, prune: bool) -> str:
    """What a run would do, found without writing anything."""
    files = list_inputs(inputs, out)
    with explained(f"read {out}"):
        dataset = open_dataset(out)
        entries = read_entries(dataset).values() if check_format(dataset) else ()
    history = History(entry for entry in entries if entry)
    pending = find_pending(files, history, reading, refresh_to)
    lines = [f"{item.reason:<14}{item.file.source}" for item in pending]
    lines += [f"{'deleted':<14}{source}" for source in sorted(find_deleted(files, history) if prune else ())]
    megabytes = sum(item.file.size for item in pending) / 1e6
    return "\n".join([*lines, f"Would annotate {len(pending):,} of {len(files):,} inputs ({megabytes:,.1f} MB)."])
