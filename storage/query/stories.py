"""Wire copies: folding them, and saying who carried a statement. The articles of one story share `documents.story`."""

from duckdb import DuckDBPyConnection

# The columns that rows must have to be given their carriers.
NEEDED = ["document_key", "sentence", "scope", "cue_start", "verb_start", "verb_lemma", "meta", "url"]

# The stories with several articles. A rank is the article's day and then its place in the dataset; the lowest is kept.
# Keys and stories are hashed, since numbers are grouped and joined several times faster than text.
_FAMILIES = """
CREATE TABLE internal.{name} AS
WITH ranked AS MATERIALIZED (
    SELECT hash(story) AS story, hash(document_key) AS key, file_index::INTEGER AS part,
           (coalesce(published - DATE '0001-01-01', 4_000_000) << 41) + (part::BIGINT << 23) + file_row_number AS rank
    FROM {documents} AS documents WHERE documents.story IS NOT NULL
)
SELECT story, key, part, rank, rank > first AS is_copy
FROM ranked JOIN (SELECT story, min(rank) AS first FROM ranked GROUP BY story HAVING count(*) > 1) USING (story)
"""

# What copies of a statement share, whatever their dateline and punctuation.
_STATEMENT = r"""hash(verb_lemma, left(regexp_replace(
    lower(sentence[least(scope[1].start, cue_start, verb_start) + 1:]), '[^\pL\pN]', '', 'g'
), 60))"""

NO_COPY = "hash(document_key) NOT IN (SELECT key FROM internal.chosen_families WHERE is_copy)"

_EACH_STATEMENT_ONCE = f"""
SELECT matches.* FROM internal.chosen_negations AS matches
LEFT JOIN internal.chosen_families ON key = hash(document_key)
QUALIFY rank IS NULL OR rank = min(rank) OVER (
    PARTITION BY if(rank IS NULL, hash(document_key), hash(story, {_STATEMENT}))
)
"""

_KIN = """
CREATE OR REPLACE TABLE internal.kin AS FROM internal.{families}
WHERE story IN (SELECT story FROM internal.{families} WHERE key IN (SELECT hash(document_key) FROM {rows}));
SET VARIABLE kin_parts = (SELECT list(DISTINCT getvariable('documents_files')[part + 1]) FROM internal.kin);
SET VARIABLE kin_parts = list_transform(getvariable('kin_parts'), lambda path: parse_filename(path))
"""
# An article's negations lie in the file with the same name as its own.
_IN_KIN_PARTS = "internal.is_among(parse_filename(filename), getvariable('kin_parts'))"
_CARRIERS = f"""
CREATE OR REPLACE TABLE internal.carriers AS
WITH outlets AS (
    SELECT key, kin.story, rank, internal.outlet(meta, url) AS outlet
    FROM internal.all_documents JOIN internal.kin ON key = hash(document_key) WHERE {_IN_KIN_PARTS}
), carried AS (
    SELECT story, {_STATEMENT} AS statement, min_by(outlet, rank) AS outlet, min(rank) AS rank,
           count(DISTINCT key) AS copies
    FROM internal.all_negations JOIN outlets ON key = hash(document_key) WHERE {_IN_KIN_PARTS}
    GROUP BY story, 2, lower(outlets.outlet)
)
SELECT story, statement, sum(copies)::BIGINT AS copies,
       coalesce(list(outlet ORDER BY rank) FILTER (outlet IS NOT NULL), []) AS names
FROM carried GROUP BY story, statement
"""
_WITH_CARRIERS = f"""
SELECT own.*, coalesce(carriers.copies, 1) AS copies,
       coalesce(carriers.names, list_filter([internal.outlet(meta, url)], lambda name: name IS NOT NULL)) AS carried_by,
       len(carried_by) AS outlets
FROM {{rows}} own
LEFT JOIN internal.kin ON key = hash(document_key)
LEFT JOIN internal.carriers
    ON carriers.story = kin.story AND carriers.statement = if(kin.story IS NULL, NULL, {_STATEMENT})
"""


def fold_copies(connection: DuckDBPyConnection, keep_every_statement: bool) -> dict[str, str]:
    """SQL for `documents` and `negations` with only the earliest of each story's chosen articles.

    With `keep_every_statement`, a negation of a later copy stays if no earlier one has it.
    """
    connection.execute(_FAMILIES.format(name="chosen_families", documents="internal.chosen_documents"))
    folded = {table: f"FROM internal.chosen_{table} WHERE {NO_COPY}" for table in ("documents", "negations")}
    return folded | {"negations": _EACH_STATEMENT_ONCE} if keep_every_statement else folded


def with_carriers(connection: DuckDBPyConnection, rows: str) -> str:
    """SQL for a table or view of negations, with who carried each anywhere in the dataset.

    `copies` counts the articles that have the statement, `outlets` their outlets, and `carried_by` names those,
    the earliest first. A copy that cut the statement has not carried it.
    """
    [(has_all,)] = connection.execute("SELECT getvariable('folds_all_articles')").fetchall()
    families = "chosen_families" if has_all else "all_families"
    if not has_all:
        connection.execute(_FAMILIES.format(name=families, documents="internal.all_documents"))
    connection.execute(_KIN.format(families=families, rows=rows))
    connection.execute(_CARRIERS)
    return _WITH_CARRIERS.format(rows=rows)
