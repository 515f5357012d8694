"""Runs a user's SQL and hands on its rows as they come."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

import duckdb

from negfocus.errors import NegfocusError
from negfocus_storage.query.filters import Filters
from negfocus_storage.query.views import open_views
from negfocus_storage.schema import SCHEMAS

_BATCH_ROWS = 1000


@dataclass(frozen=True, slots=True)
class Answer:
    columns: list[str]
    batches: Iterator[list[tuple[Any, ...]]]

    def records(self) -> Iterator[dict[str, Any]]:
        return (dict(zip(self.columns, row, strict=True)) for batch in self.batches for row in batch)


def answer_to(connection: duckdb.DuckDBPyConnection, sql: str, *values: Any) -> Answer:
    """It must be read before the connection's next statement. Its first rows are fetched, so most errors come here."""
    connection.execute(sql, values)
    columns, batches = (
        [name for name, *_ in connection.description],
        iter(lambda: connection.fetchmany(_BATCH_ROWS), []),
    )
    return Answer(columns, chain(list(islice(batches, 1)), batches))


@contextmanager
def ask(dataset: str, sql: str, filters: Filters | None = None) -> Iterator[Answer]:
    """The answer can be read once, inside the `with` block."""
    with_documents = "documents" in sql.lower() or "negations" not in sql.lower()  # the latter for SHOW TABLES
    with open_views(dataset, filters, with_documents) as views:
        try:
            if not views.connection.extract_statements(sql):
                raise NegfocusError(f"The SQL holds no statement.\n\n{_columns_help(sql)}")
            yield answer_to(views.connection, sql)
        except (duckdb.ParserException, duckdb.BinderException, duckdb.CatalogException) as error:
            raise NegfocusError(f"{error}\n\n{_columns_help(sql)}") from error
        except duckdb.Error as error:
            if "/dev/fd/" in str(error):
                raise  # the fault is a file's, which `open_views` can name
            raise NegfocusError(str(error)) from error


def _columns_help(sql: str) -> str:
    named = [table for table in SCHEMAS if re.search(rf"\b{table}\b", sql, re.IGNORECASE)]
    return "\n".join(f"Columns of {table}: {', '.join(SCHEMAS[table].names)}" for table in named or SCHEMAS)
