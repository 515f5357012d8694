"""What is kept of a forgotten article: digests by which to know it, and its edits, when an input gives it again."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import pyarrow.compute as pc

from negfocus_storage.dataset.article import Article, digest, keeps_most
from negfocus_storage.dataset.parts import KeyedTable
from negfocus_storage.parquet import among


def forgotten_row(article: Article, places: Iterable[tuple[str, str]], run_id: str) -> dict[str, Any]:
    """`places` are where inputs hold it now."""
    marks = {*article.keys, *filter(None, [article.text_hash]), digest("id", article.doc_id), *_names(article)}
    marks |= {digest("place", *place) for place in places if article.is_anonymous}
    return {"marks": sorted(marks), "fingerprint": article.fingerprint, "words": article.words, "run_id": run_id}


def _names(article: Article) -> list[str]:
    if article.is_anonymous:
        return [digest("place", article.source, article.place or "")]
    return [digest(kind, name) for kind, name in (("id", article.own_id), ("url", article.url)) if name]


class Forgotten:
    """Those of the forgotten articles that some records, or some other marks, could stand for."""

    def __init__(self, table: KeyedTable, new: Sequence[Article], marks: Iterable[str] = ()) -> None:
        self._rows: dict[str, list[dict[str, Any]]] = defaultdict(list)
        wanted: set[str] | None = None
        for rows in table.scan():
            wanted = wanted or {*marks, *(mark for one in new for mark in (*_certain(one), *_names(one)))}
            hits = pc.list_parent_indices(rows["marks"]).filter(among(pc.list_flatten(rows["marks"]), wanted))
            for row in rows.take(hits.unique()).to_pylist():
                for mark in row["marks"]:
                    self._rows[mark].append(row)

    def has(self, mark: str) -> bool:
        return mark in self._rows

    def covers(self, new: Article) -> bool:
        if not self._rows:
            return False
        return any(map(self.has, _certain(new))) or any(
            # Without a fingerprint, only a URL can tell an edit from another article that reuses an id.
            keeps_most(row["fingerprint"], row["words"], new) if row["fingerprint"] else name == url
            for url in [digest("url", new.url or "")]
            for name in _names(new)
            for row in self._rows.get(name, ())
        )


def _certain(article: Article) -> list[str]:
    return [article.document_key, article.format_1_key, article.text_hash or ""]
