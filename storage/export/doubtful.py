"""A dataset's least confident sentences that have not been handed out yet, for people to correct."""

import hashlib
import uuid
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from negfocus.corpora.corrections import to_example
from negfocus_storage.export import Row
from negfocus_storage.export.drafts import draft
from negfocus_storage.folder import Folder, explained
from negfocus_storage.query.views import open_views

_HANDED_OUT = "_state/exported"  # a file for each export, so that it takes no lock; digests only, and no text

# A label file must have every negation of a sentence, so whole sentences are chosen, each from one place.
_SENTENCES = """
WITH doubtful AS (
    SELECT sentence, min(focus_confidence) AS confidence,
           arg_min((document_key, sentence_start), (focus_confidence, negation_id)) AS place
    FROM (
        FROM negations WHERE md5(sentence) NOT IN (SELECT unnest($passed::VARCHAR[]))
        ORDER BY focus_confidence, negation_id LIMIT 20 * $count
    )
    GROUP BY sentence ORDER BY confidence, sentence LIMIT $count
)
SELECT list(n ORDER BY verb_start, cue_start) FROM negations n JOIN doubtful d
ON document_key = place[1] AND sentence_start = place[2]
GROUP BY d.sentence, confidence ORDER BY confidence, d.sentence
"""


def doubtful_sentences(dataset: str, count: int, again: bool = False) -> list[list[Row]]:
    """The rows of each, the least confident first. With `again`, earlier exports are not passed over."""
    with open_views(dataset) as views:
        passed = set() if again else _handed_out(dataset)

        def candidates() -> Iterator[list[Row]]:
            while found := views.execute(_SENTENCES, {"count": count, "passed": list(passed)}).fetchall():
                passed.update(_digest(rows) for (rows,) in found)
                yield from (rows for (rows,) in found)

        return list(islice(filter(_trains, candidates()), count))


def record_handed_out(dataset: str, sentences: Collection[Sequence[Row]]) -> None:
    with explained(f"note the export in {dataset}"):
        digests = "\n".join(map(_digest, sentences))
        Folder(dataset, scratch="_state").write(f"{_HANDED_OUT}/{uuid.uuid4().hex}.txt", digests.encode())


def _handed_out(dataset: str) -> set[str]:
    with explained(f"read {dataset}"):
        folder = Folder(dataset, scratch="_state")
        files = [folder.read(f"{_HANDED_OUT}/{name}") for name in folder.files(_HANDED_OUT)]
    return {digest for file in files for digest in file.decode(errors="replace").split()}


def _digest(rows: Sequence[Row]) -> str:
    return hashlib.md5(rows[0]["sentence"].encode(), usedforsecurity=False).hexdigest()


def _trains(rows: Sequence[Row]) -> bool:
    try:
        to_example(draft(rows))
    except ValueError:
        return False
    return True
