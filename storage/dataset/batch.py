"""The articles of one shard that the model has to annotate, and the rows that come of them."""

from collections.abc import Sequence

import pyarrow as pa

from negfocus.negation import Negation
from negfocus_storage.dataset.article import Article, digest
from negfocus_storage.dataset.runs import Tally
from negfocus_storage.dataset.survey import read_texts
from negfocus_storage.folder import Folder
from negfocus_storage.schema import SCHEMAS

_SHARED = ("document_key", "doc_id", "source", "title", "url", "published", "meta", "model_version", "stages", "run_id")


class Batch:
    """Like `Survey` and `Annotated`, it is not a dataclass so that Prefect leaves it alone."""

    def __init__(self, spool: str, articles: dict[int, Article], kept: set[int], weight: float) -> None:
        self.spool = spool
        self.articles = articles  # by their text's row in the spool
        self.kept = kept
        self.weight = weight

    def texts(self, dataset: Folder) -> list[str]:
        return read_texts(dataset, self.spool, list(self.articles))

    def halves(self) -> list["Batch"]:
        rows, half = list(self.articles.items()), len(self.articles) // 2
        return [Batch(self.spool, dict(own), self.kept, self.weight / 2) for own in (rows[:half], rows[half:]) if half]


class Annotated:
    """A batch's `negations`, and for each article the columns of `documents` that only its text can give."""

    def __init__(
        self, batch: Batch, dataset: Folder, found: Sequence[Sequence[Negation]], sentence_counts: Sequence[int]
    ) -> None:
        kept = [row for row in batch.articles if row in batch.kept]
        texts = dict(zip(kept, read_texts(dataset, batch.spool, kept), strict=True)) if kept else {}
        self.columns = {
            row: {"text": texts.get(row), "sentences": sentences, "negations": len(own)}
            for row, own, sentences in zip(batch.articles, found, sentence_counts, strict=True)
        }
        rows = [
            negation.to_row()
            | {name: getattr(article, name) for name in _SHARED}
            | {"negation_id": _negation_id(article, negation)}
            for article, own in zip(batch.articles.values(), found, strict=True)
            for negation in own
        ]
        self.negations = pa.Table.from_pylist(rows, SCHEMAS["negations"])
        self.tally = Tally()


def _negation_id(article: Article, negation: Negation) -> str:
    start = negation.sentence_start
    return digest(article.document_key, str(start + negation.cue_start), str(start + negation.verb_start))
