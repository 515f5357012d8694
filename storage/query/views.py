"""A DuckDB connection whose views are a dataset's tables, narrowed by filters."""

from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import gettempdir
from uuid import uuid4

import duckdb
from duckdb import DuckDBPyConnection

from negfocus.errors import NegfocusError
from negfocus_storage.query.files import attach_files
from negfocus_storage.query.filters import Filters
from negfocus_storage.schema import FORMAT_1_DEFAULTS, FORMAT_KEY, FORMAT_VERSION, SCHEMAS

_CHECKED_FILES = 8

# Every article but the earliest with its text. Sorting them all is costly, so those that may be copies are found first.
_COPIES = """
CREATE TABLE internal.copies AS
SELECT document_key FROM documents
WHERE hash(text_hash) IN (SELECT hash(text_hash) FROM documents GROUP BY ALL HAVING count(*) > 1)
QUALIFY row_number() OVER (PARTITION BY text_hash ORDER BY published NULLS LAST, source, document_key) > 1
"""


@contextmanager
def open_views(dataset: str, filters: Filters | None = None) -> Iterator[DuckDBPyConnection]:
    """Dates and `unique` narrow `documents` and `negations`; the other filters narrow only `negations`."""
    with duckdb.connect() as connection:
        # DuckDB makes this folder only if it runs out of memory. Its default lies in the working directory.
        connection.execute("SET temp_directory = ?", [f"{gettempdir()}/negfocus-{uuid4()}"])
        connection.execute(
            "SET autoinstall_known_extensions = false; SET python_enable_replacements = false;"
            "SET enable_progress_bar = false; SET parquet_metadata_cache = true; SET TimeZone = 'UTC';"
            "SET enable_external_file_cache = false"
        )
        files = attach_files(connection, dataset)
        try:
            _create_views(connection, files, filters or Filters(), _has_older_format(connection, dataset, files))
            yield connection
        except duckdb.Error as error:
            raise NegfocusError(f"{dataset} cannot be read: {error}") from error


def _has_older_format(connection: DuckDBPyConnection, dataset: str, files: dict[str, list[str]]) -> bool:
    # Parts are written and migrated in order, so another format shows in the last. On S3 each footer is a request.
    latest = [path for paths in files.values() for path in paths[-_CHECKED_FILES:]]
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
    scan = f"FROM read_parquet(getvariable('{table}_files'), filename = true, hive_partitioning = false"
    if not older:
        return f"{scan})"
    connection.from_arrow(SCHEMAS[table].empty_table()).create(f"internal.no_{table}")
    columns = [
        f'coalesce({name}, {FORMAT_1_DEFAULTS[name]}) AS "{name}"' if name in FORMAT_1_DEFAULTS else f'"{name}"'
        for name in SCHEMAS[table].names
    ]
    return (
        f"SELECT {', '.join(columns)}, filename "
        f"FROM (FROM internal.no_{table} UNION ALL BY NAME {scan}, union_by_name = true))"
    )


def _create_views(connection: DuckDBPyConnection, files: dict[str, list[str]], filters: Filters, older: bool) -> None:
    connection.execute("CREATE SCHEMA internal")
    where: dict[str, list[str]] = {table: [] for table in SCHEMAS}
    for condition in filters.conditions():
        connection.execute(f"SET VARIABLE {condition.name} = ?", [condition.value])
        for table in condition.tables:
            where[table].append(condition.sql)

    rows = {table: _rows(connection, table, older) for table in SCHEMAS}

    def create(table: str) -> None:
        # Without the subquery, DuckDB moves a regular expression into the scan, where it is four times as slow.
        connection.execute(
            f"CREATE OR REPLACE VIEW internal.{table}_by_file AS "
            f"FROM ({rows[table]}) WHERE {' AND '.join(where[table]) or 'true'};"
            f"CREATE OR REPLACE VIEW {table} AS SELECT * EXCLUDE (filename) FROM internal.{table}_by_file"
        )

    for table, paths in files.items():
        connection.execute(f"SET VARIABLE {table}_files = ?", [paths])
        create(table)
    if filters.unique:
        connection.execute(_COPIES)
        for table in ("negations", "documents"):
            where[table].append("document_key NOT IN (FROM internal.copies)")
            create(table)
