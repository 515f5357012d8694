"""Hands the rows that the filters keep to a format's writer."""

from collections.abc import Iterator
from contextlib import contextmanager
from pkgutil import resolve_name

from duckdb import DuckDBPyConnection

from negfocus.errors import NegfocusError
from negfocus_storage.export import FORMATS, Row
from negfocus_storage.query.answers import answer_to
from negfocus_storage.query.filters import Filters
from negfocus_storage.query.listing import NEWEST_FIRST
from negfocus_storage.query.matches import pin_matches
from negfocus_storage.query.stories import with_carriers
from negfocus_storage.query.views import open_views
from negfocus_storage.saving import check_suffix, saving


def write_export(dataset: str, format_name: str, out: str, filters: Filters | None = None) -> int:
    """Returns the number of negations."""
    chosen = FORMATS[format_name]
    check_suffix(out, chosen.suffixes, "Or choose another --format.")
    write, count = resolve_name(chosen.writer), 0
    with _open(dataset, filters, chosen.whole_sentences) as (connection, negations):
        if (most := chosen.most_rows) and connection.execute("SELECT 1 FROM negations OFFSET ?", [most]).fetchone():
            raise NegfocusError(
                f"More than {most:,} negations match, which is all that {format_name} holds. Add a filter."
            )
        if chosen.with_carriers:
            negations = f"({with_carriers(connection, negations)})"

        def rows() -> Iterator[Row]:
            nonlocal count
            for row in answer_to(connection, f"FROM {negations} ORDER BY {NEWEST_FIRST}").records():
                count += 1
                yield row

        with saving(out) as path:
            write(rows(), path)
    return count


@contextmanager
def _open(dataset: str, filters: Filters | None, whole_sentences: bool) -> Iterator[tuple[DuckDBPyConnection, str]]:
    """A connection, and SQL for the rows to write."""
    with open_views(dataset, filters) as connection:
        if not whole_sentences:
            if filters and filters.seeks_words:
                pin_matches(connection)
            yield connection, "negations"
            return
        chosen = connection.sql("SELECT DISTINCT document_key, sentence_start FROM negations").to_arrow_table()
    with open_views(dataset) as connection:
        connection.register("chosen", chosen)
        yield connection, "negations SEMI JOIN chosen USING (document_key, sentence_start)"
