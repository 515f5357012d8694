"""A copy of a shard without the rows of inputs that have changed or gone."""

import uuid
from collections.abc import Collection

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from negfocus_storage.dataset.history import Entry
from negfocus_storage.dataset.layout import SHARD_TABLES, slot_file, stage, staged_file
from negfocus_storage.folder import Folder
from negfocus_storage.schema import SCHEMAS


def trim_entry(dataset: Folder, entry: Entry, keep: Collection[str]) -> Entry:
    """Stage the copy, and return its entry."""
    inputs = {source: stamp for source, stamp in entry.inputs.items() if source in keep}
    tables = {}
    for name in SHARD_TABLES:
        path = staged_file(entry.id, name) if entry.slot is None else slot_file(name, entry.slot)
        table = pq.read_table(pa.BufferReader(dataset.read(path)), page_checksum_verification=True).cast(SCHEMAS[name])
        tables[name] = table.filter(pc.is_in(table["source"], pa.array(list(inputs))))
    new_id = uuid.uuid4().hex
    changes = {"id": new_id, "inputs": inputs, "documents": tables["documents"].num_rows, "slot": None}
    return entry.model_copy(update=changes | {"files": stage(dataset, new_id, tables)})
