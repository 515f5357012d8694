"""The figures of a report. DuckDB does the counting, so only what the page shows comes into memory."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from negfocus_storage.index.fields import OUTLET
from negfocus_storage.query.answers import answer_to
from negfocus_storage.query.carriers import with_carriers
from negfocus_storage.query.fields import check_field, field_sql
from negfocus_storage.query.row_ids import in_files
from negfocus_storage.query.views import Views

SAMPLE_ROWS = 20_000
_SAMPLE_FILES = 120
MOST_BARS = 12
_MOST_REASONS = 3

# The host is cut out cheaply for each row, and tidied after grouping.
_COUNT_NEGATIONS = """
CREATE TEMP TABLE negation_counts AS
SELECT file_index, published, source, split_part(url, '/', 3) AS host, verb_lemma, focus_role,
       coalesce(affirmative_kind, 'none') AS kind, speaker, count(*) AS negations
FROM internal.kept_negations
GROUP BY GROUPING SETS ((file_index, published, source, host), (verb_lemma, focus_role, kind), (speaker))
"""
_COUNT_WORDS = """
CREATE TEMP TABLE rates AS
SELECT published, source, internal.host('http://' || host) AS site, articles, words, negations
FROM (
    SELECT published, source, split_part(url, '/', 3) AS host, count(*) AS articles, sum(words) AS words, 0 AS negations
    FROM documents GROUP BY ALL
    UNION ALL
    SELECT published, source, host, 0, 0, negations FROM negation_counts WHERE file_index IS NOT NULL
)
"""
_COUNT_BY_FIELD = """
CREATE OR REPLACE TEMP TABLE field_rates AS
SELECT min(value) OVER (PARTITION BY lower(value)) AS item, articles, words, negations
FROM (
    SELECT {field} AS label, count(*) AS articles, sum(words) AS words, 0 AS negations FROM documents GROUP BY 1
    UNION ALL
    SELECT {field}, 0, 0, count(*) FROM negations GROUP BY 1
), unnest(string_split(label, '; ')) AS items(value)
"""
# A pronoun stands for many people.
_SPEAKERS = """
SELECT arg_max(speaker, (negations, speaker)), sum(negations) FROM negation_counts
WHERE lower(speaker) NOT IN ('i', 'you', 'he', 'she', 'it', 'we', 'they', 'who')
GROUP BY lower(speaker) ORDER BY 2 DESC, 1 LIMIT ?
"""
_SUMS = "coalesce(sum(articles), 0), coalesce(sum(words), 0), coalesce(sum(negations), 0)"
_REJECTS = """
SELECT kind, sum(count(*)) OVER (PARTITION BY kind) AS of_kind, reason, count(*) AS count,
       min(concat_ws(', ', source, nullif(place, ''))) AS example
FROM rejects GROUP BY kind, reason
QUALIFY row_number() OVER (PARTITION BY kind ORDER BY count DESC, reason) <= ?
ORDER BY of_kind DESC, kind, count DESC, reason
"""
_LAST_RUN = "FROM runs WHERE started IS NOT NULL AND command IS DISTINCT FROM 'forget' ORDER BY started DESC LIMIT 1"
# Reading the sentences of every file would take most of the time. So files are drawn first, each with a chance in
# proportion to its rows, and a row's lot is scaled by that chance: every row is then equally likely to be sampled.
# The lots are hashes, so that a dataset always gives the same sample.
_DRAW_FILES = """
CREATE TEMP TABLE drawn AS
SELECT file_index, least(1, greatest(? * sum(negations), ?) / sum(sum(negations)) OVER ()) AS chance
FROM negation_counts WHERE file_index IS NOT NULL GROUP BY file_index
QUALIFY hash(file_index) / 2 ** 64 <= chance
"""
_SAMPLE = """
CREATE TEMP TABLE sampled AS
SELECT document_key, title, url, source, published, meta, sentence, sentence_start, before, after, speaker, cue_kind,
       cue_start, cue_end, verb_start, verb_lemma, scope, focus, focus_role, focus_confidence, mood, affirmative,
       affirmative_kind, affirmative_confidence, instead, row_id, lot
FROM internal.all_negations JOIN (
    SELECT row_id, hash(negation_id) * chance AS lot FROM internal.kept_negations JOIN drawn USING (file_index)
    WHERE {in_files} ORDER BY lot LIMIT ?
) USING (row_id)
WHERE {in_files}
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
    """The rates of the groups with the most negations, and how many groups there are."""

    rates: dict[str, Rate]
    groups: int


@dataclass(frozen=True, slots=True)
class Summary:
    total: Rate
    copies: int
    days: dict[datetime.date, Rate]
    sources: Largest
    sites: Largest
    fields: dict[str, Largest]
    speakers: dict[str, int]
    focus_roles: dict[str, int]
    verbs: dict[str, int]
    kinds: dict[str, int]
    rejects: list[dict[str, Any]]
    last_run: dict[str, Any] | None
    sample: list[dict[str, Any]]  # in random order


def summarise(views: Views, fields: Sequence[str] = ()) -> Summary:
    """`fields` names those of the input to break the figures down by."""
    connection = views.connection

    def rows(sql: str, *values: int) -> list[tuple[Any, ...]]:
        return connection.execute(sql, values).fetchall()

    def records(sql: str, *values: int) -> list[dict[str, Any]]:
        return list(answer_to(connection, sql, *values).records())

    def rates(column: str, table: str = "rates") -> str:
        return f"SELECT {column}, {_SUMS} FROM {table} WHERE {column} IS NOT NULL GROUP BY 1"

    def largest(column: str, table: str = "rates") -> Largest:
        top = rows(f"{rates(column, table)} ORDER BY sum(negations) DESC, sum(words) DESC, 1 LIMIT ?", MOST_BARS)
        [(groups,)] = rows(f"SELECT count(DISTINCT {column}) FROM {table}")
        return Largest({name: Rate(*sums) for name, *sums in top}, groups)

    def by_field(name: str) -> Largest:
        connection.execute("SET VARIABLE by_field = ?", [name.lower()])
        connection.execute(_COUNT_BY_FIELD.format(field=field_sql(name, "getvariable('by_field')")))
        return largest("item", "field_rates")

    def counts(column: str, most: int = 100) -> dict[str, int]:
        sql = f"SELECT {column}, sum(negations) FROM negation_counts WHERE {column} IS NOT NULL GROUP BY 1"
        return dict(rows(f"{sql} ORDER BY 2 DESC, 1 LIMIT ?", most))

    for name in fields:
        check_field(connection, "--by", name)
    connection.execute(_COUNT_NEGATIONS)
    connection.execute(_COUNT_WORDS)
    connection.execute(_DRAW_FILES, [_SAMPLE_FILES, 10 * SAMPLE_ROWS])
    connection.execute(_SAMPLE.format(in_files=in_files(dict(rows("FROM drawn")))), [SAMPLE_ROWS])
    sample = f"SELECT *, {field_sql(OUTLET, '')} AS outlet FROM ({with_carriers(views, 'sampled')}) ORDER BY lot"
    [(copies,)] = rows("SELECT count(story) - count(DISTINCT story) FROM documents")
    return Summary(
        total=Rate(*rows(f"SELECT {_SUMS} FROM rates")[0]),
        copies=copies,
        days={day: Rate(*sums) for day, *sums in rows(f"{rates('published')} ORDER BY 1")},
        sources=largest("source"),
        sites=largest("site"),
        fields={name: by_field(name) for name in fields},
        speakers=dict(rows(_SPEAKERS, MOST_BARS)),
        focus_roles=counts("focus_role"),
        verbs=counts("verb_lemma", MOST_BARS),
        kinds=counts("kind"),
        rejects=records(_REJECTS, _MOST_REASONS),
        last_run=next(iter(records(_LAST_RUN)), None),
        sample=records(sample),
    )
