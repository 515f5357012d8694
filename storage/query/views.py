"""A DuckDB connection whose views are a dataset's tables, narrowed by filters."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from tempfile import gettempdir
from typing import Any
from uuid import uuid4

import duckdb
from duckdb import DuckDBPyConnection

from negfocus.errors import NegfocusError
from negfocus_storage.query.choosing import choose_rows
from negfocus_storage.query.fields import MACROS, check_field
from negfocus_storage.query.files import File, attach_files
from negfocus_storage.query.filters import Filters
from negfocus_storage.query.indexes import Chosen, Indexes
from negfocus_storage.query.row_ids import ROW_ID, chosen_sql, rows_in
from negfocus_storage.query.runs import choose_new_runs
from negfocus_storage.query.stories import Stories
from negfocus_storage.schema import FORMAT_1_DEFAULTS, FORMAT_KEY, FORMAT_VERSION, SCHEMAS

PLACE = "file_index, file_row_number, row_id"
_CHECKED_FILES = 8


@dataclass(frozen=True, slots=True)
class Views:
    """Filters on whole articles narrow `documents` and `negations`, and the others only `negations`.

    The schema `internal` has these tables with the columns of `PLACE` too: as `all_` unfiltered, as `kept_` filtered.
    """

    connection: DuckDBPyConnection
    stories: Stories

    def execute(self, sql: str, values: Any = ()) -> DuckDBPyConnection:
        return self.connection.execute(sql, values)


@contextmanager
def open_views(dataset: str, filters: Filters | None = None, with_documents: bool = True) -> Iterator[Views]:
    """Unless `with_documents`, that view is left out where narrowing it would take time."""
    with duckdb.connect() as connection, attach_files(connection, dataset) as files:
        # DuckDB makes this folder only if it runs out of memory. Its default lies in the working directory.
        connection.execute("SET temp_directory = ?", [f"{gettempdir()}/negfocus-{uuid4()}"])
        connection.execute(
            "SET autoinstall_known_extensions = false; SET python_enable_replacements = false;"
            "SET enable_progress_bar = false; SET parquet_metadata_cache = true; SET TimeZone = 'UTC';"
            "SET enable_external_file_cache = false"
        )
        try:
            views = Views(connection, Stories(*(Indexes(table, files[table]) for table in ("negations", "documents"))))
            _create_tables(connection, files, _has_older_format(connection, dataset, files))
            _narrow(views, filters or Filters(), with_documents)
            yield views
        except duckdb.Error as error:
            names = {file.address: file.name for own in files.values() for file in own}
            message = re.sub(r"/dev/fd/\d+", lambda address: names.get(address[0], address[0]), str(error))
            raise NegfocusError(f"{dataset} cannot be read: {message}") from error


def _has_older_format(connection: DuckDBPyConnection, dataset: str, files: dict[str, list[File]]) -> bool:
    # Parts are written and migrated in order, so another format shows in the last. On S3 each footer is a request.
    latest = [file.address for own in files.values() for file in own[-_CHECKED_FILES:]]
    [(oldest, newest)] = connection.execute(
        "SELECT min(decode(value)::INTEGER), max(decode(value)::INTEGER) FROM parquet_kv_metadata(?) WHERE key = ?",
        [latest, FORMAT_KEY],
    ).fetchall()
    if newest and newest > FORMAT_VERSION:
        raise NegfocusError(
            f"{dataset} is in format version {newest}, and this negfocus reads up to version {FORMAT_VERSION}. "
            "Upgrade negfocus to read it."
        )
    return bool(oldest != FORMAT_VERSION)


def _rows(connection: DuckDBPyConnection, table: str, older: bool) -> str:
    """SQL for all of a table's rows, with today's columns."""
    scan = f"SELECT *, file_index, file_row_number, {ROW_ID} AS row_id FROM read_parquet(getvariable('{table}_files')"
    scan += ", hive_partitioning = false"
    if not older:
        return f"{scan})"
    connection.from_arrow(SCHEMAS[table].empty_table()).create(f"internal.no_{table}")
    columns = [
        f'coalesce({name}, {FORMAT_1_DEFAULTS[name]}) AS "{name}"' if name in FORMAT_1_DEFAULTS else f'"{name}"'
        for name in SCHEMAS[table].names
    ]
    return (
        f"SELECT {', '.join(columns)}, {PLACE} "
        f"FROM (FROM internal.no_{table} UNION ALL BY NAME {scan}, union_by_name = true))"
    )


def _create_tables(connection: DuckDBPyConnection, files: dict[str, list[File]], older: bool) -> None:
    connection.execute(f"CREATE SCHEMA internal; {MACROS}")
    for table, own in files.items():
        connection.execute(f"SET VARIABLE {table}_files = ?", [[file.address for file in own]])
        connection.execute(f"CREATE VIEW internal.all_{table} AS {_rows(connection, table, older)}")
    for table in ("rejects", "runs"):
        connection.execute(f"CREATE VIEW {table} AS SELECT * EXCLUDE ({PLACE}) FROM internal.all_{table}")


def _narrow(views: Views, filters: Filters, with_documents: bool) -> None:
    connection, stories = views.connection, views.stories
    for name in filters.fields:
        check_field(connection, "--where", name)
    runs = None if filters.new_since is None else choose_new_runs(connection, filters.new_since)
    for condition in (conditions := filters.conditions()):
        connection.execute(f"SET VARIABLE {condition.name} = ?", [condition.value])

    def passing(table: str, chosen: Chosen | None) -> str:
        own = [condition.sql for condition in conditions if table == "negations" or condition.is_on_articles]
        return f"FROM ({chosen_sql(connection, table, chosen)}) WHERE {' AND '.join(own) or 'true'}"

    def publish(table: str, chosen: Chosen | None) -> None:
        connection.execute(f"CREATE VIEW internal.kept_{table} AS {passing(table, chosen)}")
        connection.execute(f"CREATE VIEW {table} AS SELECT * EXCLUDE ({PLACE}) FROM internal.kept_{table}")

    if not (filters.fields or filters.unique):
        publish("documents", None)
        publish("negations", choose_rows(stories.negations, filters, runs) if filters.words else None)
        return
    negations = choose_rows(stories.negations, filters, runs)
    if filters.unique and filters.words:
        if not all(condition.is_on_articles for condition in conditions):  # it stays in the earliest copy that passes
            negations = rows_in(connection, f"({passing('negations', negations)})", stories.negations)
        negations = stories.earliest_statements(negations)
    if (by_article := filters.unique and not filters.words) or with_documents:
        documents = choose_rows(stories.documents, filters, runs)
        if filters.unique:
            copies = stories.copies(articles := stories.as_one(documents))
            documents = stories.by_file(articles & ~copies)
            negations = stories.negations_of(~copies, negations) if by_article else negations
        if with_documents:
            publish("documents", documents)
    publish("negations", negations)
