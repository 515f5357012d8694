"""A worker's reading of a shard. The flow gets each article's identity, and the texts are spooled for the model."""

import re
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields, replace
from functools import partial
from itertools import islice
from typing import TypeVar

import pyarrow as pa

from negfocus_storage.dataset.article import Article
from negfocus_storage.dataset.options import InputOptions
from negfocus_storage.dataset.runs import Tally
from negfocus_storage.dataset.shards import LargeFile, Shard
from negfocus_storage.dataset.spool import read_spool, write_spool
from negfocus_storage.folder import Folder
from negfocus_storage.inputs import InputFile, describe_error
from negfocus_storage.readers import read_records, to_document
from negfocus_storage.readers.records import ReadOptions, Record, Reject
from negfocus_storage.urls import scrub

T = TypeVar("T")
_TRIES = 3
_RECORD, _REJECT = ([field.name for field in fields(kind)] for kind in (Record, Reject))
_RECORDS = pa.schema({name: pa.large_binary() if name == "page" else pa.large_string() for name in _RECORD + _REJECT})
_TEXTS = pa.schema({"text": pa.large_string()})
_RECORD_COST = 100  # so that a million empty records do not count as nothing
_MOST_RECORDS = 10_000  # in a part, since the flow holds the identities of all of them
_ENDING = re.compile(r"[.!?…][\"'”’)\]\s]*\Z")
_OPTION = re.compile(r"--(encoding|text-field)\b")


class Survey:
    """Not a dataclass, because Prefect would then walk through every article of it as a task's result."""

    def __init__(self, weight: float = 0) -> None:
        self.weight = weight
        self.articles: list[Article] = []
        self.spool: str | None = None  # their texts, in the same order
        self.kept: set[int] = set()  # the articles whose text is to be stored
        self.broken_off: set[int] = set()  # those that end their file in the middle of a sentence
        self.rejects: list[Reject] = []
        self.ended: dict[str, bool] = {}  # the inputs of which no more follows, and whether all was read
        self.tally = Tally()

    @classmethod
    def of_failure(cls, work: Shard | LargeFile, reason: str) -> "Survey":
        survey = cls(work.weight)
        survey.tally.failures = dict.fromkeys((file.source for file in work.files), reason)
        return survey


class _Unreachable(Exception):
    """A failure to read an input, as opposed to one to write the dataset."""


def survey_shard(dataset: Folder, shard: Shard, options: InputOptions) -> Survey:
    """A file that keeps failing is left out whole, so that the others of its shard go on."""
    survey, texts = Survey(shard.weight), list[str]()
    for file in shard.files:
        left = shard.limit and shard.limit - len(survey.articles) - len(survey.rejects)
        if left == 0:
            break
        own = options.of(file.source)
        records = partial(_spooled, dataset, shard.spool) if shard.spool else partial(_records, file, own)
        try:
            read, is_whole = _retried(partial(_read, records, own, left))
        except _Unreachable as failure:
            survey.tally.failures[file.source] = str(failure)
            continue
        for item in read:
            if isinstance(item, Reject):
                survey.rejects.append(item)
                continue
            article, text, keep, warning = item
            if keep:
                survey.kept.add(len(texts))
            if item is read[-1] and shard.is_last and not _ENDING.search(text[-100:]):
                survey.broken_off.add(len(texts))
            if warning:
                survey.tally.warnings[warning] += 1
            survey.articles.append(article)
            texts.append(text)
        if shard.is_last:
            survey.ended[file.source] = is_whole
    if texts:
        survey.spool = write_spool(dataset, {"text": texts}, _TEXTS)
    return survey


def read_texts(dataset: Folder, spool: str, rows: list[int]) -> list[str]:
    texts: list[str] = read_spool(dataset, spool).read_all()["text"].take(rows).to_pylist()
    return texts


def split_file(dataset: Folder, large: LargeFile, options: InputOptions) -> list[Shard] | Survey:
    """Its parts, or a survey that says why it failed.

    A compressed file or an archive cannot be entered in the middle, so it is streamed once, whatever its format.
    """

    def spool_parts() -> dict[str, int]:
        parts, taper, part, weight = {}, large.taper, list[Record | Reject](), 0
        for record in _records(large.file, options.of(large.file.source)):
            if weight >= taper.size or len(part) >= _MOST_RECORDS:
                parts[_spool(dataset, part)] = weight
                taper, part, weight = taper.after(weight), [], 0
            part.append(record)
            weight += _RECORD_COST
            if isinstance(record, Record):  # Most of a page is markup.
                weight += len(record.text or record.fragment or "") + len(record.page or b"") // 4
        return parts | {_spool(dataset, part): weight}

    try:
        parts = _retried(spool_parts)
    except _Unreachable as failure:
        return Survey.of_failure(large, str(failure))
    scale, last = large.weight / (sum(parts.values()) or 1), next(reversed(parts))
    return [Shard(large.files, scale * weight, spool, spool == last) for spool, weight in parts.items()]


def _retried(attempt: Callable[[], T]) -> T:
    for tried in range(1, _TRIES):
        try:
            return attempt()
        except _Unreachable:
            time.sleep(0.1 * tried**3)
    return attempt()


def _records(file: InputFile, options: ReadOptions) -> Iterator[Record | Reject]:
    """No secret of the file's URL gets past this."""
    try:
        for record in read_records(file.secret_url or file.source, options):
            yield replace(record, source=file.source) if file.secret_url else record
    except Exception as error:
        reason = describe_error(error, file.secret_url)
    else:
        return
    raise _Unreachable(reason)


def _read(
    records: Callable[[], Iterator[Record | Reject]], options: ReadOptions, limit: int | None
) -> tuple[list[tuple[Article, str, bool, str | None] | Reject], bool]:
    """Each article with its text, whether to keep that, and any warning. Then whether these are all."""
    read: list[tuple[Article, str, bool, str | None] | Reject] = []
    for record in islice(stream := records(), limit):
        item = record if isinstance(record, Reject) else to_document(record, options)
        if isinstance(item, Reject):
            read.append(replace(item, reason=_with_advice(scrub(item.reason))))
        else:
            read.append((Article.of(item), item.text, options.keep_text and item.extracted, item.warning))
    return read, next(stream, None) is None


def _with_advice(reason: str) -> str:
    option = _OPTION.search(reason)
    return f"{reason} For one input alone, give --for FILE:{option[1]}=NAME." if option else reason


def _spool(dataset: Folder, records: Iterable[Record | Reject]) -> str:
    return write_spool(dataset, {name: [getattr(r, name, None) for r in records] for name in _RECORDS.names}, _RECORDS)


def _spooled(dataset: Folder, name: str) -> Iterator[Record | Reject]:
    for row in (row for batch in read_spool(dataset, name) for row in batch.to_pylist()):
        if row["reason"] is None:
            yield Record(**{field: row[field] for field in _RECORD})
        else:
            yield Reject(**{field: row[field] for field in _REJECT})
