"""Rows set aside under `_state/staged/` for the next step, which any worker may take."""

import uuid
from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa

from negfocus_storage.dataset.layout import STAGED
from negfocus_storage.folder import Folder


def write_spool(dataset: Folder, columns: Mapping[str, Sequence[Any]], schema: pa.Schema) -> str:
    """Under a fresh name, since Dask may run a task again after a worker dies."""
    sink, name = pa.BufferOutputStream(), f"{STAGED}/{uuid.uuid4().hex}.spool"
    with pa.ipc.new_stream(sink, schema, options=pa.ipc.IpcWriteOptions(compression="lz4")) as writer:
        writer.write_table(pa.table(columns, schema), max_chunksize=64)
    dataset.write(name, sink.getvalue().to_pybytes())
    return name


def read_spool(dataset: Folder, name: str) -> pa.RecordBatchReader:
    return pa.ipc.open_stream(dataset.read(name))
