"""Searches once. DuckDB reads every column that a query names before it tries a pattern, and again for each query."""

from duckdb import DuckDBPyConnection

_PINNED = """
SET VARIABLE matched_files = (SELECT list(DISTINCT filename) FROM internal.matched);
CREATE OR REPLACE VIEW internal.chosen_negations AS
FROM internal.all_negations SEMI JOIN internal.matched USING (filename, file_row_number)
WHERE internal.is_among(filename, getvariable('matched_files'))
"""


def pin_matches(connection: DuckDBPyConnection, most: int | None = None) -> int:
    """Notes where the rows that pass the filters lie, and narrows the views to those places. Returns their number."""
    places = f"SELECT filename, file_row_number FROM internal.matching_negations LIMIT {most or 'ALL'}"
    [(count,)] = connection.execute(f"CREATE OR REPLACE TABLE internal.matched AS {places}").fetchall()
    connection.execute(_PINNED)
    return int(count)
