"""A large file's records, set aside in parts that any worker can read.

A compressed file or an archive cannot be entered in the middle, so it is streamed once, whatever its format.
"""

import uuid
from collections.abc import Iterable, Iterator
from dataclasses import fields

import pyarrow as pa

from negfocus_storage.dataset.layout import STAGED
from negfocus_storage.dataset.shards import LargeFile, Shard
from negfocus_storage.dataset.taper import Taper
from negfocus_storage.folder import Folder
from negfocus_storage.readers import read_records
from negfocus_storage.readers.records import ReadOptions, Record, Reject

_RECORD, _REJECT = ([field.name for field in fields(kind)] for kind in (Record, Reject))
_SCHEMA = pa.schema({name: pa.large_binary() if name == "page" else pa.large_string() for name in _RECORD + _REJECT})
_RECORD_COST = 100  # so that a million empty records do not count as nothing


def split_file(dataset: Folder, large: LargeFile, options: ReadOptions) -> list[Shard]:
    """Spool the parts that are not yet done. The same file is always cut in the same places."""
    prefix, spools, weights = f"{STAGED}/{uuid.uuid4().hex}", [], []
    for part, (records, weight) in enumerate(_parts(read_records(large.file.source, options), large.taper)):
        spools.append(f"{prefix}.{part}.spool")
        weights.append(weight)
        if part not in large.done:
            table = pa.table({name: [getattr(r, name, None) for r in records] for name in _SCHEMA.names}, _SCHEMA)
            sink = pa.BufferOutputStream()
            with pa.ipc.new_stream(sink, _SCHEMA, options=pa.ipc.IpcWriteOptions(compression="lz4")) as writer:
                writer.write_table(table, max_chunksize=64)
            dataset.write(spools[-1], sink.getvalue().to_pybytes())
    scale = large.weight / (sum(weights) or 1)
    return [
        Shard(large.files, scale * weights[part], spool, part, len(spools), large.taper)
        for part, spool in enumerate(spools)
        if part not in large.done
    ]


def read_spool(dataset: Folder, name: str) -> Iterator[Record | Reject]:
    for batch in pa.ipc.open_stream(dataset.read(name)):
        for row in batch.to_pylist():
            if row["reason"] is None:
                yield Record(**{field: row[field] for field in _RECORD})
            else:
                yield Reject(**{field: row[field] for field in _REJECT})


def _parts(records: Iterable[Record | Reject], taper: Taper) -> Iterator[tuple[list[Record | Reject], int]]:
    part: list[Record | Reject] = []
    weight = 0
    for record in records:
        if weight >= taper.size:
            yield part, weight
            taper, part, weight = taper.after(weight), [], 0
        part.append(record)
        weight += _RECORD_COST
        if isinstance(record, Record):
            # Most of a page is markup.
            weight += len(record.text or record.fragment or "") + len(record.page or b"") // 4
    yield part, weight
