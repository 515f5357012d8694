"""An index lies in its Parquet file, between the rows and the footer, where Parquet readers never look.

So it changes in the same step as the rows, and a program that saves the rows anew leaves it behind.

    rows | blocks | contents, as JSON | their length and checksum | MARK | Parquet's footer
"""

import json
import struct
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial, reduce
from itertools import chain
from typing import Any
from zlib import crc32

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from negfocus_storage.index.words import ANY_ENDING, Phrase

Read = Callable[[int, int], bytes]  # from a start up to an end
Mask = NDArray[np.bool_]

MARK = b"negfidx1"  # Change it with what a section means. An index with another mark is passed over.
_TAIL = struct.Struct("<II8s")
_FOOTER_END = struct.Struct("<I4s")
_WRITING = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
_READING = pa.ipc.IpcReadOptions(use_threads=False)


def with_index(parquet: bytes, table: str) -> bytes:
    """The same file if its index is sound. Rows and footer keep their bytes, and the rows their place."""
    import pyarrow.parquet as pq

    from negfocus_storage.index.sections import SECTIONS, days_of, make_section

    def read(start: int, end: int) -> bytes:
        return parquet[start:end]

    footer = _footer_start(len(parquet), read)
    if (old := _contents(footer, read)) and None not in (_blocks(read, own) for own in old["sections"].values()):
        return parquet
    columns = list({name for section in SECTIONS[table].values() for name in section.columns})
    own = pq.ParquetFile(pa.BufferReader(parquet), page_checksum_verification=True).read(columns, use_threads=False)
    blocks, sections, end = [], {}, footer
    for name, section in SECTIONS[table].items():
        made = make_section(section, own)
        stored = [made.tobytes()] if isinstance(made, np.ndarray) else list(map(_stream, made))
        edges = np.cumsum([end, *map(len, stored)]).tolist()
        about = {"type": made.dtype.str} if isinstance(made, np.ndarray) else {"firsts": list(map(_first_term, made))}
        sections[name], end = about | {"edges": edges, "sums": list(map(crc32, stored))}, edges[-1]
        blocks += stored
    contents = json.dumps({"rows": len(own), "days": days_of(own), "sections": sections}).encode()
    tail = _TAIL.pack(len(contents), crc32(contents), MARK)
    return b"".join((parquet[:footer], *blocks, contents, tail, parquet[footer:]))


class Index:
    """A file's index. Whatever is missing or damaged is made from the file's `columns` when it is asked for."""

    def __init__(self, table: str, size: int, read: Read, columns: Callable[[Sequence[str]], pa.Table]) -> None:
        self._table, self._read, self._columns = table, read, columns
        if not (contents := _contents(_footer_start(size, read), read)):
            from negfocus_storage.index.sections import days_of

            contents = {"rows": len(dates := columns(["published"])), "days": days_of(dates), "sections": {}}
        self.rows: int = contents["rows"]
        self.days: list[int] = contents["days"]  # the first and the last, as ordinals; none if no row has a date
        self._sections: dict[str, dict[str, Any]] = contents["sections"]
        self.is_stored = bool(self._sections)

    def numbers(self, name: str, among: Mask | None = None) -> NDArray[Any]:
        """`among` is for a section in which a row's number rests on that row alone."""
        if (section := self._sections.get(name)) and (blocks := _blocks(self._read, section)):
            numbers = np.frombuffer(blocks[0], section["type"])
            return numbers if among is None else numbers.compress(among)
        return np.asarray(self._made(name, among=among))

    def find(self, name: str, choices: Sequence[Sequence[Phrase]], among: Mask) -> Mask:
        """Those `among` the rows that have every phrase of one of the choices."""
        blocks = self._with_terms(name, choices)

        def having(kept: Mask, phrase: Phrase) -> Mask:
            starts = []
            for number, term in enumerate(phrase):
                rows, places = _postings(blocks[term], term)
                if len(phrase) > 1:
                    own = np.flatnonzero(kept.take(rows))
                    starts.append((rows[own].astype(np.int64) << 32) + places[own].astype(np.int64) - number)
            if starts:
                rows = reduce(partial(np.intersect1d, assume_unique=True), starts) >> 32
            found = np.zeros(self.rows, np.bool_)
            found.put(rows, True)
            return found & kept

        every = (reduce(having, sorted(phrases, key=len), among) for phrases in choices)
        return reduce(np.logical_or, every, np.zeros(self.rows, np.bool_))

    def _with_terms(self, name: str, choices: Sequence[Sequence[Phrase]]) -> dict[str, list[pa.RecordBatch]]:
        """For each term, the blocks in which it would stand."""

        def places(firsts: list[str]) -> dict[str, range]:
            return {
                term: range(max(bisect_right(firsts, term.removesuffix(ANY_ENDING)) - 1, 0), bisect_right(firsts, term))
                for term in chain.from_iterable(chain.from_iterable(choices))
            }

        section = self._sections.get(name)
        numbers = places(section["firsts"]) if section else {}
        if section and (stored := _blocks(self._read, section, set(chain(*numbers.values())))) is not None:
            blocks = {one: pa.ipc.open_stream(own, options=_READING).read_next_batch() for one, own in stored.items()}
        else:
            blocks = dict(enumerate(self._made(name, choices)))
            numbers = places(list(map(_first_term, blocks.values())))
        return {term: [blocks[number] for number in own] for term, own in numbers.items()}

    def _made(self, name: str, choices: Sequence[Sequence[Phrase]] = (), among: Mask | None = None) -> Any:
        from negfocus_storage.index.sections import SECTIONS, make_section

        section = SECTIONS[self._table][name]
        rows = self._columns(section.columns)
        return make_section(section, rows if among is None else rows.filter(among), choices)


def _footer_start(size: int, read: Read) -> int:
    end = size - _FOOTER_END.size
    return end - int(_FOOTER_END.unpack(read(end, size))[0]) if end > 0 else 0


def _contents(footer: int, read: Read) -> dict[str, Any] | None:
    if (end := footer - _TAIL.size) > 0:
        length, checksum, mark = _TAIL.unpack(read(end, footer))
        if mark == MARK and 0 < length < end and crc32(contents := read(end - length, end)) == checksum:
            return dict(json.loads(contents))
    return None


def _blocks(read: Read, section: dict[str, Any], numbers: Collection[int] | None = None) -> dict[int, bytes] | None:
    """None if one is damaged."""
    edges, sums = section["edges"], section["sums"]
    wanted: Iterable[int] = range(len(sums)) if numbers is None else numbers
    blocks = {number: read(edges[number], edges[number + 1]) for number in wanted}
    return blocks if all(crc32(block) == sums[number] for number, block in blocks.items()) else None


def _postings(blocks: Iterable[pa.RecordBatch], term: str) -> tuple[NDArray[Any], NDArray[Any]]:
    """The rows that have a term, and its places in them."""
    rows, places = [np.empty(0, np.uint8)], [np.empty(0, np.uint8)]
    for terms, in_rows, at_places in (block.columns for block in blocks):
        start = bisect_left(terms, term.removesuffix(ANY_ENDING), key=str)
        most = len(terms) if term.endswith(ANY_ENDING) else min(start + 1, len(terms))
        if start < (end := bisect_right(terms, term, start, most, key=str)):
            first, last = _numpy(in_rows.offsets)[[start, end]]
            rows.append(_numpy(in_rows.values)[first:last])
            places.append(_numpy(at_places.values)[first:last])
    return np.concatenate(rows), np.concatenate(places)


def _stream(block: pa.RecordBatch) -> bytes:
    with pa.ipc.new_stream(sink := pa.BufferOutputStream(), block.schema, options=_WRITING) as writer:
        writer.write_batch(block)
    return bytes(sink.getvalue())


def _first_term(block: pa.RecordBatch) -> str:
    return str(block["term"][0])


def _numpy(array: pa.Array) -> NDArray[Any]:
    """`to_numpy` would import pandas, which takes as long as searching ten million rows."""
    return np.from_dlpack(array)
