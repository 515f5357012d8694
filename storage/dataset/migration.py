"""A table of format 1 as one of format 2, without the secrets that input URLs left in it."""

import json
from contextlib import suppress

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from negfocus_storage.dataset.runs import public_parameters
from negfocus_storage.folder import Folder
from negfocus_storage.schema import FORMAT_1_DEFAULTS
from negfocus_storage.urls import public_name, scrub


def upgrade(rows: pa.Table, schema: pa.Schema) -> pa.Table:
    """Also serves a file that another program saved with other types, or without some columns."""
    columns = {}
    for field in schema:
        if field.name in rows.column_names:
            columns[field.name] = _without_secrets(field.name, rows[field.name].cast(field.type))
        elif field.name in FORMAT_1_DEFAULTS:
            columns[field.name] = duckdb.from_arrow(rows).select(FORMAT_1_DEFAULTS[field.name]).to_arrow_table()[0]
        else:
            columns[field.name] = pa.nulls(len(rows), field.type)
    return pa.table(columns, schema)


def remove_old_records(dataset: Folder) -> None:
    """Format 1 kept one for each shard. They name the inputs in full."""
    for folder in ("_state/held", "_state/published"):
        if dataset.files(folder):
            dataset.remove_folder(folder)


def _without_secrets(name: str, column: pa.ChunkedArray) -> pa.ChunkedArray:
    clean = {"source": public_name, "reason": scrub, "error": scrub, "parameters": _scrub_parameters}.get(name)
    if clean is None:
        return column
    values = pc.unique(column)
    cleaned = pa.array([value and clean(value) for value in values.to_pylist()], pa.string())
    return cleaned.take(pc.index_in(column, values))


def _scrub_parameters(text: str) -> str:
    with suppress(ValueError):
        return json.dumps(public_parameters(json.loads(text), most=None))
    return scrub(text)
