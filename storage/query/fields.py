"""The input's own fields, which `meta` keeps, and the outlet that they or a link name."""

from typing import TYPE_CHECKING

from negfocus.errors import NegfocusError
from negfocus_storage.index.fields import HOST, OUTLET, OUTLET_FIELDS

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_MOST_NAMED = 30

# The values that `index.fields.field_terms` indexes.
MACROS = f"""
CREATE MACRO internal.named(meta, name) AS
    map_values(meta)[list_position(list_transform(map_keys(meta), lambda key: lower(key)), name)];
CREATE MACRO internal.host(url) AS nullif(regexp_extract(lower(url), '{HOST}', 1), '');
CREATE MACRO internal.outlet(meta, url) AS coalesce(
    meta['{OUTLET}'], {", ".join(f"internal.named(meta, '{name}')" for name in OUTLET_FIELDS)}, internal.host(url)
);
"""


def field_sql(name: str, variable: str) -> str:
    """SQL for an article's value of a field. `variable` is SQL for the name in lower case."""
    if name.lower() == OUTLET:
        return "internal.outlet(meta, url)"
    return f"coalesce(meta[{variable}], internal.named(meta, {variable}))"


def check_field(connection: "DuckDBPyConnection", flag: str, name: str, others: str = "") -> None:
    """A mistyped name must not pass for an answer with no rows."""
    holder = f"SELECT 1 FROM internal.all_documents WHERE {field_sql(name, '$name')} IS NOT NULL AND $name > '' LIMIT 1"
    if connection.execute(holder, {"name": name.lower()}).fetchall():
        return
    if connection.execute("SELECT 1 FROM internal.all_documents LIMIT 1").fetchall():
        commonest = "SELECT key FROM internal.all_documents, unnest(map_keys(meta)) t(key) GROUP BY key"
        names = connection.execute(f"{commonest} ORDER BY count(*) DESC, key LIMIT {_MOST_NAMED}").fetchall()
        found = ", ".join(key for (key,) in names) or "none"
        raise NegfocusError(f"{flag}: no article has a field called {name}. The input's fields are: {found}.{others}")
