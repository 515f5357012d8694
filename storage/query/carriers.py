"""Who carried a statement: the articles of its story that have it too."""

import numpy as np

from negfocus_storage.query.hashes import are_among
from negfocus_storage.query.row_ids import as_table, in_files, row_ids, rows_in
from negfocus_storage.query.views import Views

_WITH_CARRIERS = """
WITH outlets AS (
    SELECT row_id AS article, rank, internal.outlet(meta, url) AS outlet
    FROM internal.all_documents JOIN {kin} USING (row_id) WHERE {in_files}
), carried AS (
    SELECT claim, min_by(outlet, rank) AS outlet, min(rank) AS rank, count(DISTINCT article) AS copies
    FROM {claims} JOIN outlets USING (rank) GROUP BY claim, lower(outlets.outlet)
), carriers AS (
    SELECT claim, sum(copies)::BIGINT AS copies,
           coalesce(list(outlet ORDER BY rank) FILTER (outlet IS NOT NULL), []) AS names
    FROM carried GROUP BY claim
)
SELECT own.*, coalesce(carriers.copies, 1) AS copies,
       coalesce(carriers.names, list_filter([internal.outlet(meta, url)], lambda name: name IS NOT NULL)) AS carried_by,
       len(carried_by) AS outlets
FROM {rows} own LEFT JOIN {claims} USING (row_id) LEFT JOIN carriers USING (claim)
"""


def with_carriers(views: Views, rows: str) -> str:
    """SQL for a table or view of negations, with who carried each anywhere in the dataset.

    `rows` must have `row_id`, `meta` and `url`. `copies` counts the articles that have the statement, `outlets` their
    outlets, and `carried_by` names those, the earliest first. A copy that cut the statement has not carried it.
    """
    stories, connection = views.stories, views.connection
    own = stories.articles(chosen := rows_in(connection, rows, stories.negations))
    is_kin = are_among(stories.of_articles, stories.of_articles[own])
    is_kin[-1] = False
    kin = stories.by_file(is_kin)
    beside = stories.negations.each(lambda _, index: np.ones(index.rows, np.bool_), stories.files_beside(kin, chosen))
    articles = stories.articles(of_kin := stories.negations_of(is_kin, beside))
    claims = as_table(
        connection, row_id=row_ids(of_kin), claim=stories.claims(of_kin, articles), rank=stories.ranks(articles)
    )
    ranks = as_table(connection, row_id=row_ids(kin), rank=stories.ranks(np.flatnonzero(is_kin)))
    return _WITH_CARRIERS.format(rows=rows, claims=claims, kin=ranks, in_files=in_files(kin))
