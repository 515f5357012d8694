"""What an index holds, and how that is made from a file's rows.

A section has a number for each row, or it has sorted terms, each with the rows and the places in them where it stands.
Terms are cut into blocks, which are read one by one.
"""

import string
import zlib
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from negfocus_storage.index.fields import field_terms
from negfocus_storage.index.words import ANY_ENDING, Phrase, terms_of

Blocks = list[pa.RecordBatch]

_UNDATED = 4_000_000  # after the last day of the year 9999
_UNIX_DAY = 719_163
_BLOCK_PLACES = 8192
_STATEMENT_LETTERS = 60
_NO_LETTER = bytes(set(range(256)) - set((string.ascii_lowercase + string.digits).encode()))
# In a text without these, a term of ASCII letters stands as it is, but for its case.
_MAY_BE_RESPELLED = r"[^\x00-\x7f\x{2010}-\x{2027}]"
_ODD = np.uint64(0x9E3779B97F4A7C15)


class Section(NamedTuple):
    columns: list[str]
    make: Callable[..., Blocks | NDArray[Any]]  # from an array for each column


def _days(published: pa.Array) -> NDArray[np.int32]:
    """As `date.toordinal` counts them."""
    return _numpy(pc.add(published.cast(pa.int32()), _UNIX_DAY).fill_null(_UNDATED)).astype(np.int32)


def _numpy(array: pa.Array) -> NDArray[Any]:
    numbers: NDArray[Any] = array.to_numpy()
    return numbers


def _narrow(numbers: NDArray[Any]) -> NDArray[Any]:
    return numbers.astype(np.min_scalar_type(numbers.max(initial=0)))


def _hashes(texts: pa.Array) -> NDArray[np.uint64]:
    """Of 64 bits. The zeros that fill a text up to the longest one add nothing."""
    padded = np.array(texts.fill_null("").cast(pa.binary()).to_pylist(), "S")
    width = padded.itemsize // 8 + 1
    eights = padded.astype(f"S{8 * width}").view("<u8").reshape(-1, width)
    for factor in (np.arange(1, 2 * width, 2, dtype=np.uint64) * _ODD, _ODD, _ODD):
        eights = eights * factor
        eights ^= eights >> np.uint64(31)
    hashes: NDArray[np.uint64] = eights.sum(axis=1, dtype=np.uint64)
    return hashes


def _statements(sentence: pa.Array, lemma: pa.Array, scope: pa.Array, cue: pa.Array, verb: pa.Array) -> NDArray[Any]:
    """What the copies of a statement share, whatever their dateline and punctuation.

    That is all of its scope. A short one takes in what follows it.
    """

    def letters(text: str | None, start: int | None, end: int | None) -> bytes:
        def up_to(end: int | None) -> bytes:
            return (text or "")[start:end].lower().encode().translate(None, _NO_LETTER)

        return max(up_to(end or 0), up_to(None)[:_STATEMENT_LETTERS], key=len)

    has_scope = pc.greater(pc.list_value_length(scope), 0)
    first = pc.struct_field(pc.list_element(pc.if_else(has_scope, scope, None), 0), "start")
    starts = pc.min_element_wise(first, cue, verb)
    ends = pc.struct_field(scope.values, "end").take(pc.if_else(has_scope, pc.subtract(scope.offsets[1:], 1), None))
    found = map(letters, sentence.to_pylist(), starts.to_pylist(), ends.to_pylist())
    return np.fromiter(map(zlib.crc32, found), np.uint32) ^ _hashes(lemma).astype(np.uint32)


def _words(texts: pa.Array) -> Blocks:
    """Python sees each spelling between two spaces only once."""
    spaced = pc.ascii_split_whitespace(texts.fill_null(""))
    spellings = spaced.flatten().dictionary_encode()
    terms = list(map(terms_of, spellings.dictionary.to_pylist()))
    return _terms(terms, _numpy(spellings.indices), _numpy(spaced.offsets))


def _runs(run_ids: pa.Array) -> Blocks:
    runs = run_ids.fill_null("").dictionary_encode()
    return _terms([[run] for run in runs.dictionary.to_pylist()], _numpy(runs.indices), np.arange(len(runs) + 1))


def _fields(keys: pa.Array, meta: pa.Array, url: pa.Array) -> Blocks:
    """An article's rows all have the same."""
    _, firsts, articles = np.unique(_hashes(keys), return_index=True, return_inverse=True)
    terms = list(map(field_terms, meta.take(firsts).to_pylist(), url.take(firsts).to_pylist()))
    return _terms(terms, articles, np.arange(len(keys) + 1))


def _terms(lists: list[list[str]], order: NDArray[Any], row_starts: NDArray[Any]) -> Blocks:
    """The file's text is `lists` in this `order`, and `row_starts` says where in that order each row begins."""
    distinct = pa.array(lists, pa.list_(pa.string()))
    coded = distinct.flatten().dictionary_encode()
    by_name = _numpy(pc.sort_indices(coded.dictionary))
    numbered = pa.ListArray.from_arrays(distinct.offsets, np.argsort(by_name)[_numpy(coded.indices)]).take(order)
    terms, starts = _narrow(_numpy(numbered.flatten())), _numpy(numbered.offsets)[row_starts]
    rows = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    places = np.arange(len(terms)) - starts[rows]
    by_term, ends = np.argsort(terms, kind="stable"), np.cumsum([0, *np.bincount(terms).tolist()])
    whole = pa.record_batch(
        {
            "term": coded.dictionary.take(by_name),
            "rows": pa.ListArray.from_arrays(ends, _narrow(rows)[by_term]),
            "places": pa.ListArray.from_arrays(ends, _narrow(places)[by_term]),
        }
    )
    cuts = np.flatnonzero(np.diff(ends[1:] // _BLOCK_PLACES, prepend=-1, append=-1)).tolist()
    return [whole[start:end] for start, end in pairwise(cuts)]


_OF_ARTICLES = {
    "day": Section(["published"], _days),
    "run": Section(["run_id"], _runs),
    "fields": Section(["document_key", "meta", "url"], _fields),
}
# `keys` has the articles' keys in order. `key` says which of them a negation has, and `row` where each is a document.
SECTIONS = {
    "negations": {
        **_OF_ARTICLES,
        **{name: Section([name], _words) for name in ("sentence", "speaker", "subject")},
        "keys": Section(["document_key"], lambda keys: np.unique(_hashes(keys.unique()))),
        "key": Section(["document_key"], lambda keys: _narrow(np.unique(_hashes(keys), return_inverse=True)[1])),
        "statement": Section(["sentence", "verb_lemma", "scope", "cue_start", "verb_start"], _statements),
    },
    "documents": {
        **_OF_ARTICLES,
        "keys": Section(["document_key"], lambda keys: np.sort(_hashes(keys))),
        "row": Section(["document_key"], lambda keys: _narrow(np.argsort(_hashes(keys)))),
        "story": Section(["story", "document_key"], lambda *names: _hashes(pc.coalesce(*names)).view(np.int64)),
    },
}


def make_section(section: Section, rows: pa.Table, choices: Sequence[Sequence[Phrase]] = ()) -> Blocks | NDArray[Any]:
    """With `choices` it need serve only a search for them, which is many times quicker."""
    columns = [rows[name].combine_chunks() for name in section.columns]
    terms = ([term.removesuffix(ANY_ENDING) for phrase in phrases for term in phrase] for phrases in choices)
    longest = [max(own, key=len) for own in terms]
    if section.make is _words and longest and all(term.isascii() and term.isalnum() for term in longest):
        may_match = pc.match_substring_regex(columns[0], f"(?i:{'|'.join(longest)})|{_MAY_BE_RESPELLED}")
        columns = [pc.if_else(may_match, columns[0], None)]
    return section.make(*columns)


def days_of(rows: pa.Table) -> list[int]:
    days = _days(rows["published"].drop_null().combine_chunks())
    return [int(days.min()), int(days.max())] if len(days) else []
