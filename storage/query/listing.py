"""Lists negations without SQL: the columns to choose from, and the rows."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from duckdb import DuckDBPyConnection

from negfocus_storage.index.fields import OUTLET
from negfocus_storage.query.answers import Answer, answer_to
from negfocus_storage.query.carriers import with_carriers
from negfocus_storage.query.fields import check_field, field_sql
from negfocus_storage.query.filters import Filters
from negfocus_storage.query.views import open_views
from negfocus_storage.schema import SCHEMAS

STORED = SCHEMAS["negations"].names
CARRIERS = ["copies", "outlets", "carried_by"]
NEWEST_FIRST = "published DESC NULLS LAST, document_key, sentence_start, verb_start, cue_start"
_ALWAYS_USED = "published document_key sentence sentence_start scope cue_start cue_end verb_start verb_end meta url"

# `scope_text` leaves out the cue, and so reads as the opposite of what was said. This is the sentence's own stretch.
_STATEMENT = 'sentence[least(scope[1].start, cue_start, verb_start) + 1 : greatest(scope[-1]."end", cue_end, verb_end)]'
_MADE = {"statement": _STATEMENT, OUTLET: field_sql(OUTLET, ""), "carried_by": "array_to_string(carried_by, '; ')"}


@contextmanager
def list_negations(
    dataset: str, columns: Sequence[str], filters: Filters, limit: int | None = None
) -> Iterator[Answer]:
    """A name that is no column stands for one of the input's fields."""
    with open_views(dataset, filters, with_documents=False) as views:
        chosen = ", ".join(_column(views.connection, name, number) for number, name in enumerate(columns))
        rows = "internal.kept_negations"
        if any(name.lower() in CARRIERS for name in columns):
            rows = rows if limit is None else _first_rows(views.connection, rows, columns, limit)
            rows = f"({with_carriers(views, rows)}) ORDER BY {NEWEST_FIRST}"
        answer = answer_to(views.connection, f"SELECT {chosen} FROM {rows} LIMIT {limit or 'ALL'}")
        yield Answer(list(columns), answer.batches)


def _first_rows(connection: DuckDBPyConnection, rows: str, names: Sequence[str], limit: int) -> str:
    """A table of them, with only the columns that may be used."""
    used = {*_ALWAYS_USED.split(), *map(str.lower, names)}
    columns = ", ".join(f'"{name}"' for name in STORED if name in used)
    connection.execute(f"CREATE TABLE internal.first_rows AS SELECT row_id, {columns} FROM {rows} LIMIT {limit}")
    return "internal.first_rows"


def _column(connection: DuckDBPyConnection, name: str, number: int) -> str:
    if (known := name.lower()) in (*STORED, *CARRIERS, *_MADE):
        return _MADE.get(known, f'"{known}"')
    field = known.removeprefix("meta.")
    check_field(
        connection, "--columns", field, f" The columns are: {', '.join(dict.fromkeys([*STORED, *_MADE, *CARRIERS]))}."
    )
    connection.execute(f"SET VARIABLE column_{number} = ?", [field])
    return field_sql(field, f"getvariable('column_{number}')")
