"""Finds the stored articles that some new records could be, be versions of, or be copies of.

It reads a few columns of every part, so that there is no index to keep right and memory does not grow with the dataset.
"""

from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from negfocus_storage.dataset.article import COLUMNS, Article
from negfocus_storage.dataset.articles import ArticleTables

# Some inputs use the same ids every night, and notices written from a template share their bands. Only the latest
# holders of a value are candidates. An edit of an earlier one is still found if it shares a band.
MOST_BY_NAME, MOST_BY_BAND = 8, 4
_SCANNED = ["document_key", "other_keys", "doc_id", "url", "bands", "source"]
# Each search first makes a hash table of the wanted values, so it takes many more rows than those at once.
_GROUP_ROWS, _ROWS_A_RECORD = 40_000, 10
_THREADS = 4


class _Wanted:
    def __init__(self, values: Collection[Any], kind: pa.DataType, most: int | None = None) -> None:
        self.values = pa.array(list(values), kind)
        self._left = None if most is None else np.full(len(values), most)

    def rows(self, column: pa.ChunkedArray) -> NDArray[np.int64]:
        """Those that hold a wanted value, or a list with one."""
        is_list = pa.types.is_list(column.type)
        which = pc.index_in(pc.list_flatten(column) if is_list else column, self.values)
        if which.null_count == len(which):
            return np.empty(0, np.int64)
        rows: NDArray[np.int64] = pc.indices_nonzero(which.is_valid()).to_numpy().astype(np.int64)[::-1]
        if self._left is not None:
            values = which.drop_null().to_numpy()[::-1]
            order = np.argsort(values, kind="stable")
            values = values[order]
            rank = np.arange(len(values)) - np.searchsorted(values, values)
            rows = rows[order][rank < self._left[values]]
            self._left -= np.bincount(values, minlength=len(self._left))
        if is_list:  # several times as fast as `list_parent_indices`, for a few rows
            rows = np.searchsorted(np.cumsum(pc.list_value_length(column).fill_null(0).to_numpy()), rows, "right")
        return rows


def find_candidates(
    tables: ArticleTables, new: Sequence[Article], keys: Collection[str], unrecorded: Collection[str]
) -> list[tuple[str, Article]]:
    """Each with its part, the oldest first. Articles of `unrecorded` sources are also looked for by their place."""
    if not new:
        return []
    string = pa.string()
    by_key = _Wanted({*keys, *(one.document_key for one in new), *(one.format_1_key for one in new)}, string)
    wanted = {
        "document_key": by_key,
        "other_keys": by_key,
        "doc_id": _Wanted({one.own_id for one in new} - {None}, string, MOST_BY_NAME),
        "url": _Wanted({one.url for one in new} - {None}, string, MOST_BY_NAME),
        "bands": _Wanted({band for one in new for band in one.bands or ()}, pa.int32(), MOST_BY_BAND),
    }
    texts, sources = _Wanted({one.text_hash for one in new}, string), _Wanted(unrecorded, string)
    places = _Wanted({f"{one.source}\n{one.place}" for one in new if one.source in unrecorded}, string, MOST_BY_NAME)
    found: list[tuple[str, Article]] = []
    with ThreadPoolExecutor(_THREADS) as pool:

        def read(group: Sequence[str], columns: Sequence[str]) -> pa.Table:
            return pa.concat_tables(pool.map(lambda part: tables.documents(part, columns), group))

        for group in _groups(tables.parts(), max(_GROUP_ROWS, _ROWS_A_RECORD * len(new))):
            scanned = read(list(group), _SCANNED)
            hits = list(pool.map(lambda name, table=scanned: wanted[name].rows(table[name]), wanted))
            if scanned["bands"].null_count:
                rows = texts.rows(read(list(group), ["text_hash"])["text_hash"])
                hits.append(rows[scanned["bands"].is_null().to_numpy()[rows]])
            if len(sources.rows(scanned["source"])):
                place = read(list(group), ["place"])["place"]
                hits.append(places.rows(pc.binary_join_element_wise(scanned["source"], place, "\n")))
            found[:0] = _articles(tables, group, np.unique(np.concatenate(hits)))
    return found


def _groups(parts: dict[str, int], size: int) -> Iterator[dict[str, int]]:
    """The latest group first."""
    group: dict[str, int] = {}
    for part, rows in reversed(parts.items()):
        group = {part: rows} | group
        if sum(group.values()) >= size:
            yield group
            group = {}
    if group:
        yield group


def _articles(tables: ArticleTables, group: dict[str, int], rows: NDArray[np.int64]) -> Iterator[tuple[str, Article]]:
    start = 0
    for part, size in group.items():
        if len(own := rows[(start <= rows) & (rows < start + size)] - start):
            yield from ((part, article) for article in Article.from_table(tables.documents(part, COLUMNS).take(own)))
        start += size
