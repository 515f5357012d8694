"""Which runs count as new."""

from duckdb import DuckDBPyConnection

from negfocus.errors import NegfocusError
from negfocus_storage.query.periods import moment_of

_SHORTEST_ID = 8


def choose_new_runs(connection: DuckDBPyConnection, since: str) -> list[str]:
    """Their ids, which are also left in the table `internal.new_runs`."""
    named = "SELECT started FROM runs WHERE run_id = $id OR (length($id) >= $shortest AND starts_with(run_id, $id))"
    starts = connection.execute(named, {"id": since, "shortest": _SHORTEST_ID}).fetchall()
    if len(starts) == 1:
        condition, values = "started > ?", list(starts[0])
    elif since == "last":
        condition, values = "started = (SELECT max(started) FROM runs WHERE command IS DISTINCT FROM 'forget')", []
    elif moment := moment_of(since):
        # A run that was under way at that moment may have found rows after it, so it counts.
        condition, values = "started + to_milliseconds(1000 * coalesce(seconds, 0)) >= ?", [moment]
    else:
        latest = connection.execute("SELECT run_id FROM runs ORDER BY started DESC LIMIT 3").fetchall()
        raise NegfocusError(
            f"--new-since {since} names neither one run nor a time. Give last, a time (2026-03-01T06:00, 12h, 7d), "
            f"or a run_id. The latest are: {', '.join(str(run_id) for (run_id,) in latest)}."
        )
    connection.execute(f"CREATE TABLE internal.new_runs AS SELECT run_id FROM runs WHERE {condition}", values)
    return [run_id for (run_id,) in connection.execute("FROM internal.new_runs").fetchall() if run_id]
