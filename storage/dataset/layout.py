"""Where a dataset keeps what."""

import json
from contextlib import suppress

import pyarrow as pa

from negfocus.errors import NegfocusError
from negfocus_storage.folder import Folder, Stat, explained
from negfocus_storage.schema import FORMAT_KEY, FORMAT_VERSION, SCHEMAS
from negfocus_storage.urls import public_name

MARKER = "_state/format.json"
LEDGER = "_state/ledger.json"
LOCK = "_state/lock"
STAGED = "_state/staged"  # the only place that workers write to
INPUTS = "_state/inputs"
SEEN = "_state/seen"
FORGOTTEN = "forgotten"  # not in _state/, since nothing else could tell what it held
PAIR = ("negations", "documents")  # the tables that hold articles, in the order of writing

_OWN_COLUMNS = {
    # What knows a forgotten article again. It holds digests and no text.
    FORGOTTEN: {"marks": pa.list_(pa.string()), "fingerprint": pa.string(), "words": pa.int32(), "run_id": pa.string()},
    # The last reading of each input.
    INPUTS: {
        **dict.fromkeys(("source", "stamp", "options", "login", "read_with"), pa.string()),
        **dict.fromkeys(("has_articles", "sound", "never_whole"), pa.bool_()),
    },
    # Which articles each input holds, and where.
    SEEN: {**dict.fromkeys(("source", "place", "document_key", "run_id"), pa.string()), "when": pa.float64()},
}
TABLES = SCHEMAS | {name: pa.schema(own, {FORMAT_KEY: str(FORMAT_VERSION)}) for name, own in _OWN_COLUMNS.items()}


def open_dataset(url: str) -> Folder:
    if public_name(url) != url:
        raise NegfocusError(f"Give the dataset as {public_name(url)}, and its login in the store's own settings.")
    return Folder(url, scratch=STAGED)


def table_of(name: str) -> str:
    return name.rpartition("/")[0]


def list_files(dataset: Folder) -> dict[str, Stat]:
    """Every table's files."""
    return {
        f"{table}/{name}": stat
        for table in TABLES
        for name, stat in dataset.files(table).items()
        if name.endswith(".parquet") and not name.startswith((".", "_"))
    }


def stored_format(dataset: Folder) -> int | None:
    """None if the marker is missing or damaged, since the tables can tell as well. Raises for a newer format."""
    version = None
    with suppress(FileNotFoundError, ValueError, KeyError, TypeError):
        version = int(json.loads(dataset.read(MARKER))["format"])
    if version is not None and version > FORMAT_VERSION:
        raise newer_format(dataset.url, version)
    return version


def newer_format(what: str, version: int) -> NegfocusError:
    return NegfocusError(f"{what} has format {version}, and this release writes {FORMAT_VERSION}. Upgrade negfocus.")


def mark_format(dataset: Folder) -> None:
    if stored_format(dataset) != FORMAT_VERSION:
        dataset.write(MARKER, json.dumps({"format": FORMAT_VERSION}).encode())


def existing(url: str) -> Folder:
    """The dataset, for a command that must not make one."""
    with explained(f"read {url}"):
        dataset = open_dataset(url)
        if stored_format(dataset) is None and not dataset.files("documents"):
            raise NegfocusError(f"{url} is not a dataset. Name the folder that negfocus annotate was given as --out.")
    return dataset


def prepare(url: str) -> Folder:
    """The dataset's folder, once it is known to be writable."""
    with explained(f"write to {url}"):
        dataset = open_dataset(url)
        stored_format(dataset)
        dataset.write(f"{STAGED}/probe", b"")
        dataset.remove(f"{STAGED}/probe")
    return dataset
