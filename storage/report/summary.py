"""The figures of a report. DuckDB does the counting, so only what the page shows comes into memory."""

import datetime
from dataclasses import dataclass
from typing import Any

from duckdb import DuckDBPyConnection

SAMPLE_ROWS = 1000
_SAMPLE_FILES = 120
_MOST_BARS = 12
_MOST_REASONS = 3

# The host is cut out cheaply for each row, and tidied after grouping.
_COUNT_NEGATIONS = """
CREATE TEMP TABLE negation_counts AS
SELECT filename, published, source, split_part(url, '/', 3) AS host, verb_lemma, focus_role,
       coalesce(affirmative_kind, 'none') AS kind, count(*) AS negations
FROM internal.negations_by_file
GROUP BY GROUPING SETS ((filename, published, source, host), (verb_lemma, focus_role, kind))
"""
_COUNT_WORDS = """
CREATE TEMP TABLE rates AS
SELECT published, source, nullif(regexp_extract(lower(host), '^(?:.*@)?(?:www\\.)?([^?#]*)', 1), '') AS site,
       articles, words, negations
FROM (
    SELECT published, source, split_part(url, '/', 3) AS host, count(*) AS articles, sum(words) AS words, 0 AS negations
    FROM documents GROUP BY ALL
    UNION ALL
    SELECT published, source, host, 0, 0, negations FROM negation_counts WHERE kind IS NULL
)
"""
_SUMS = "coalesce(sum(articles), 0), coalesce(sum(words), 0), coalesce(sum(negations), 0)"
_REJECTS = """
SELECT kind, sum(count(*)) OVER (PARTITION BY kind) AS of_kind, reason, count(*) AS count,
       min(concat_ws(', ', source, nullif(place, ''))) AS example
FROM rejects GROUP BY kind, reason
QUALIFY row_number() OVER (PARTITION BY kind ORDER BY count DESC, reason) <= ?
ORDER BY of_kind DESC, kind, count DESC, reason
"""
# Reading the sentences of every file would take most of the time. So files are drawn first, each with a chance in
# proportion to its rows, and a row's lot is scaled by that chance: every row is then equally likely to be sampled.
# The lots are hashes, so that a dataset always gives the same sample.
_DRAW_FILES = """
CREATE TEMP TABLE drawn AS
SELECT filename, least(1, greatest(? * sum(negations), ?) / sum(sum(negations)) OVER ()) AS chance
FROM negation_counts WHERE filename IS NOT NULL GROUP BY filename
QUALIFY hash(parse_filename(filename)) / 2 ** 64 <= chance
"""
_SAMPLE = """
SELECT title, url, source, published, sentence, cue_start, cue_end, scope, focus, verb_lemma, focus_role,
       focus_confidence, affirmative, coalesce(affirmative_kind, 'none') AS kind
FROM internal.negations_by_file JOIN drawn USING (filename)
WHERE list_contains(getvariable('drawn'), filename) -- unlike the join, this keeps the other files from being opened
ORDER BY hash(negation_id) * chance LIMIT ?
"""


@dataclass(frozen=True, slots=True)
class Rate:
    """How often some articles negate."""

    articles: int = 0
    words: int = 0
    negations: int = 0

    @property
    def per_thousand(self) -> float:
        return 1000 * self.negations / self.words if self.words else 0.0

    def __add__(self, other: "Rate") -> "Rate":
        return Rate(self.articles + other.articles, self.words + other.words, self.negations + other.negations)


@dataclass(frozen=True, slots=True)
class Largest:
    """The rates of the groups with the most words, and how many groups there are."""

    rates: dict[str, Rate]
    groups: int


@dataclass(frozen=True, slots=True)
class Summary:
    total: Rate
    copies: int
    days: dict[datetime.date, Rate]
    sources: Largest
    sites: Largest
    focus_roles: dict[str, int]
    verbs: dict[str, int]
    kinds: dict[str, int]
    rejects: list[dict[str, Any]]
    last_run: dict[str, Any] | None
    sample: list[dict[str, Any]]  # in random order


def summarise(connection: DuckDBPyConnection) -> Summary:
    """`connection` comes from `open_views`."""

    def rows(sql: str, *values: int) -> list[tuple[Any, ...]]:
        return connection.execute(sql, values).fetchall()

    def records(sql: str, *values: int) -> list[dict[str, Any]]:
        found = rows(sql, *values)
        return [dict(zip((name for name, *_ in connection.description), row, strict=True)) for row in found]

    def rates(column: str) -> str:
        return f"SELECT {column}, {_SUMS} FROM rates WHERE {column} IS NOT NULL GROUP BY 1"

    def largest(column: str) -> Largest:
        top = rows(f"{rates(column)} ORDER BY sum(words) DESC, 1 LIMIT ?", _MOST_BARS)
        [(groups,)] = rows(f"SELECT count(DISTINCT {column}) FROM rates")
        return Largest({name: Rate(*sums) for name, *sums in top}, groups)

    def counts(column: str, most: int = 100) -> dict[str, int]:
        sql = f"SELECT {column}, sum(negations) FROM negation_counts WHERE {column} IS NOT NULL GROUP BY 1"
        return dict(rows(f"{sql} ORDER BY 2 DESC, 1 LIMIT ?", most))

    connection.execute(_COUNT_NEGATIONS)
    connection.execute(_COUNT_WORDS)
    connection.execute(_DRAW_FILES, [_SAMPLE_FILES, 10 * SAMPLE_ROWS])
    connection.execute("SET VARIABLE drawn = (SELECT list(filename) FROM drawn)")
    [(copies,)] = rows("SELECT count(text_hash) - count(DISTINCT text_hash) FROM documents")
    return Summary(
        total=Rate(*rows(f"SELECT {_SUMS} FROM rates")[0]),
        copies=copies,
        days={day: Rate(*sums) for day, *sums in rows(f"{rates('published')} ORDER BY 1")},
        sources=largest("source"),
        sites=largest("site"),
        focus_roles=counts("focus_role"),
        verbs=counts("verb_lemma", _MOST_BARS),
        kinds=counts("kind"),
        rejects=records(_REJECTS, _MOST_REASONS),
        last_run=next(iter(records("FROM runs WHERE started IS NOT NULL ORDER BY started DESC LIMIT 1")), None),
        sample=records(_SAMPLE, SAMPLE_ROWS),
    )
