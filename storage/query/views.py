"""A DuckDB connection whose views are a dataset's tables, narrowed by filters."""

from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import gettempdir
from uuid import uuid4

import duckdb
from duckdb import DuckDBPyConnection

from negfocus.errors import NegfocusError
from negfocus_storage.query.fields import MACROS, check_field
from negfocus_storage.query.files import ONLY_FILES, attach_files
from negfocus_storage.query.filters import Filters
from negfocus_storage.query.runs import choose_new_runs
from negfocus_storage.query.stories import fold_copies
from negfocus_storage.schema import FORMAT_1_DEFAULTS, FORMAT_KEY, FORMAT_VERSION, SCHEMAS

_CHECKED_FILES = 8
_PLACE = "filename, file_index, file_row_number"


@contextmanager
def open_views(dataset: str, filters: Filters | None = None) -> Iterator[DuckDBPyConnection]:
    """Filters on whole articles narrow `documents` and `negations`, and the others only `negations`.

    The schema `internal` has each table with its rows' places: as `all_` unfiltered, as `chosen_` filtered but with
    its wire copies, and as `kept_` with the rows of the public view.
    """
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
    scan = f"SELECT *, {_PLACE} FROM read_parquet(getvariable('{table}_files'), hive_partitioning = false"
    if not older:
        return f"{scan})"
    connection.from_arrow(SCHEMAS[table].empty_table()).create(f"internal.no_{table}")
    columns = [
        f'coalesce({name}, {FORMAT_1_DEFAULTS[name]}) AS "{name}"' if name in FORMAT_1_DEFAULTS else f'"{name}"'
        for name in SCHEMAS[table].names
    ]
    return (
        f"SELECT {', '.join(columns)}, {_PLACE} "
        f"FROM (FROM internal.no_{table} UNION ALL BY NAME {scan}, union_by_name = true))"
    )


def _create_views(connection: DuckDBPyConnection, files: dict[str, list[str]], filters: Filters, older: bool) -> None:
    def publish(table: str, rows: str) -> None:
        connection.execute(f"CREATE VIEW {table} AS SELECT * EXCLUDE ({_PLACE}) FROM internal.{rows}")

    connection.execute(f"CREATE SCHEMA internal; {ONLY_FILES}; {MACROS}")
    for table, paths in files.items():
        connection.execute(f"SET VARIABLE {table}_files = ?", [paths])
        connection.execute(f"CREATE VIEW internal.all_{table} AS {_rows(connection, table, older)}")
    for table in ("rejects", "runs"):
        publish(table, f"all_{table}")
    for name in filters.fields:
        check_field(connection, "--where", name)
    if filters.new_since is not None:
        choose_new_runs(connection, filters.new_since)

    conditions = filters.conditions()
    for condition in conditions:
        connection.execute(f"SET VARIABLE {condition.name} = ?", [condition.value])
    where = {
        "documents": [condition.articles_sql for condition in conditions if condition.articles_sql],
        "negations": list(dict.fromkeys(condition.sql for condition in conditions)),
    }
    for table, parts in where.items():
        # Outside the scan's own view, since DuckDB would move a pattern into the scan and compile it over and over.
        rows = f"FROM internal.all_{table} WHERE {' AND '.join(parts) or 'true'}"
        connection.execute(f"CREATE VIEW internal.matching_{table} AS {rows}")
        connection.execute(f"CREATE VIEW internal.chosen_{table} AS FROM internal.matching_{table}")  # see pin_matches

    connection.execute("SET VARIABLE folds_all_articles = ?", [filters.unique and not where["documents"]])
    folded = fold_copies(connection, filters.seeks_words) if filters.unique else {}
    for table in where:
        connection.execute(f"CREATE VIEW internal.kept_{table} AS {folded.get(table, f'FROM internal.chosen_{table}')}")
        publish(table, f"kept_{table}")
