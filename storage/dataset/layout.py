"""Where a dataset keeps what."""

import hashlib
import json
import re
from functools import cache

import pyarrow as pa
from pydantic import BaseModel

from negfocus.errors import NegfocusError
from negfocus_storage.folder import Folder, explained
from negfocus_storage.parquet import to_parquet
from negfocus_storage.schema import FORMAT_VERSION, SCHEMAS

SHARD_TABLES = ("negations", "documents", "rejects")
MARKER = "_state/format.json"
LOCK = "_state/lock"
STAGED = "_state/staged"  # the only place that workers write to
HELD = "_state/held"
PUBLISHED = "_state/published"
FAILED = "rejects/failed.parquet"
_SLOT = re.compile(r"part-(\d+)\.parquet")


class Stored(BaseModel):
    """What a file was when it was written."""

    sha256: str
    stamp: str


def open_dataset(url: str) -> Folder:
    return Folder(url, scratch=STAGED)


def slot_file(table: str, slot: int) -> str:
    return f"{table}/part-{slot:06}.parquet"


def slot_of(name: str) -> int | None:
    match = _SLOT.fullmatch(name)
    return int(match[1]) if match else None


def staged_file(shard_id: str, table: str) -> str:
    return f"{STAGED}/{shard_id}.{table}"


@cache
def no_rows(table: str) -> bytes:
    return to_parquet(SCHEMAS[table].empty_table())


def store(dataset: Folder, name: str, content: bytes) -> Stored:
    dataset.write(name, content)
    return Stored(sha256=hashlib.sha256(content).hexdigest(), stamp=dataset.stat(name).stamp)


def stage(dataset: Folder, shard_id: str, tables: dict[str, pa.Table]) -> dict[str, Stored]:
    return {name: store(dataset, staged_file(shard_id, name), to_parquet(table)) for name, table in tables.items()}


def check_format(dataset: Folder) -> bool:
    """Whether the dataset exists. Raises if the folder holds something that this release must not touch."""
    if not dataset.exists(MARKER):
        if taken := next((table for table in SCHEMAS if dataset.files(table)), None):
            raise NegfocusError(
                f"{dataset.url} has files in {taken}/ but no {MARKER}, so there is no record of what they hold. "
                "Restore _state/, or choose another --out."
            )
        return False
    try:
        version = json.loads(dataset.read(MARKER))["format"]
    except (ValueError, KeyError, TypeError):
        raise NegfocusError(f'{dataset.url}/{MARKER} is damaged. It should read {{"format": N}}.') from None
    if version != FORMAT_VERSION:
        raise NegfocusError(f"{dataset.url} has format {version}, and this release writes {FORMAT_VERSION}. Upgrade.")
    return True


def prepare(url: str) -> Folder:
    """The dataset, made if need be, once it is known to be writable."""
    with explained(f"write to {url}"):
        dataset = open_dataset(url)
        if check_format(dataset):
            dataset.write(f"{STAGED}/probe", b"")
            dataset.remove(f"{STAGED}/probe")
        else:
            dataset.write(MARKER, json.dumps({"format": FORMAT_VERSION}).encode())
    return dataset
