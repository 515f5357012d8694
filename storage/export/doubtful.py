"""A dataset's least confident sentences, in the label format, for people to correct."""

from collections.abc import Iterator
from typing import Any

from negfocus_storage.query.views import open_views

# A label file must have every negation of a sentence, so whole sentences are chosen, each from one place.
_SENTENCES = """
WITH doubtful AS (
    SELECT sentence, min(focus_confidence) AS confidence,
           arg_min((document_key, sentence_start), (focus_confidence, negation_id)) AS place
    FROM (FROM negations ORDER BY focus_confidence, negation_id LIMIT 20 * $count)
    GROUP BY sentence ORDER BY confidence, sentence LIMIT $count
)
SELECT list(n ORDER BY verb_start) FROM negations n JOIN doubtful d
ON document_key = place[1] AND sentence_start = place[2]
GROUP BY d.sentence, confidence ORDER BY confidence, d.sentence
"""


def doubtful_labels(dataset: str, count: int) -> Iterator[dict[str, Any]]:
    with open_views(dataset) as views:
        sentences = views.execute(_SENTENCES, {"count": count}).fetchall()
    for (rows,) in sentences:
        yield {"text": rows[0]["sentence"], "negations": [_label(row) for row in rows], "doc": rows[0]["doc_id"]}


def _label(row: dict[str, Any]) -> dict[str, Any]:
    """The keys `verb_text`, `confidence` and each role's `text` help the reader, and training passes over them."""
    starts = [role["start"] for role in row["roles"]]
    return {
        "verb_text": row["verb"],
        "confidence": row["focus_confidence"],
        "focus": None if row["focus_role"] == "V" else starts.index(row["focus"][0]["start"]),
        "roles": [{"label": r["label"], "text": r["text"], "span": [r["start"], r["end"]]} for r in row["roles"]],
        "mood": row["mood"],
        "cue": [row["cue_start"], row["cue_end"]],
        "verb": [row["verb_start"], row["verb_end"]],
        "scope": [[span["start"], span["end"]] for span in row["scope"]],
    }
