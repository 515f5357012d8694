"""`--prune`: removes the articles that the inputs are known to hold no longer."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import asdict, replace

import numpy as np
import pyarrow.compute as pc

from negfocus_storage.dataset.key_set import KeySet
from negfocus_storage.dataset.plan import read_records
from negfocus_storage.dataset.store import Store
from negfocus_storage.inputs import Absences, InputFile
from negfocus_storage.parquet import among
from negfocus_storage.urls import is_http, login_of

_WITH_LOGINS = ("http://", "https://", "ftp://", "sftp://", "ssh://", "smb://")


def prune(store: Store, files: Sequence[InputFile], unfinished: Collection[str]) -> None:
    """An article goes if no input is known to hold it, and the one that it came from is gone or was read without fault.

    `unfinished` has the inputs that this run failed to read.
    """
    tally, listed = store.run.tally, {file.source: file for file in files}
    sources = {source for _, rows in store.articles.scan(["source"]) for source in rows["source"].unique().tolist()}
    known = sources | listed.keys() | store.inputs.keys() | store.seen.keys() | store.rejects.keys()
    records, absences = read_records(store, known), Absences()

    logins = {(_root(one.source), login_of(one.secret_url)): _root(one.secret_url) for one in files if one.secret_url}

    def address(source: str) -> str | None:
        """Where to ask for an input that was not listed. Asked without its login, a server may deny that it has it."""
        record, root = records.get(source), _root(source)
        if record and record.login:
            own = None if is_http(source) else logins.get((root, record.login))
            return own and own + source.removeprefix(root)
        return source if record or not source.startswith(_WITH_LOGINS) else None

    def is_gone(source: str) -> bool:
        file = listed.get(source)
        url = (file.error and (file.secret_url or source)) if file else address(source)
        return bool(url and absences.is_gone(url))

    gone = set(filter(is_gone, known))
    if doubts := sorted(one for one in listed.keys() - gone if one not in records or records[one].never_whole):
        _warn(store, f"Nothing was pruned: {doubts[0]} was never read whole, and may hold anything. Mend or remove it.")
        return
    sound = {one for one in listed if one in records and records[one].sound and one not in unfinished}
    if doubts := sorted(sources.intersection(listed) - sound - gone):
        _warn(store, f"Not pruned: an input that could not be read without fault, such as {doubts[0]}.", len(doubts))
    if doubts := sorted(
        one for one in sources - listed.keys() - gone if (url := address(one)) and absences.is_in_doubt(url)
    ):
        _warn(store, f"Not pruned: an input whose folder is empty or unreadable, such as {doubts[0]}.", len(doubts))

    with store.transaction() as (transaction, _):  # first, so that an input that comes back is read again
        blank = [asdict(replace(records[one], stamp="")) for one in gone if is_http(one) and one in records]
        store.inputs.change(transaction, blank, gone)
        store.seen.change(transaction, drop=gone)
        store.rejects.change(transaction, drop=gone - tally.failures.keys())
    _remove_unheld(store, sound | gone)


def _remove_unheld(store: Store, sources: Collection[str]) -> None:
    held = KeySet(rows["document_key"] for rows in store.seen.scan(["document_key"]))
    removed: Counter[str] = Counter()
    for part, rows in store.articles.scan(["document_key", "other_keys", "source"]):
        keep = held.has(rows["document_key"]) | ~among(rows["source"], sources).to_numpy()
        if len(others := pc.list_flatten(rows["other_keys"])):  # an input with an old version still holds the article
            keep[pc.list_parent_indices(rows["other_keys"]).to_numpy()[held.has(others)]] = True
        if not np.all(keep):
            unheld = rows.filter(~keep)
            with store.transaction() as (transaction, counts):
                counts.update(store.articles.remove(transaction, part, unheld["document_key"].to_pylist()))
            removed.update(unheld["source"].to_pylist())
    store.run.tally.removed = removed


def _root(url: str) -> str:
    return "/".join(url.split("/")[:3])


def _warn(store: Store, warning: str, count: int = 1) -> None:
    store.run.tally.warnings[warning] = count
