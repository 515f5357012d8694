"""A shard's rows: its documents as they are read, then the negations that were found in them."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Any

import pyarrow as pa

from negfocus.model.encoding import Encoded
from negfocus.negation import Negation
from negfocus.text.cues import may_negate
from negfocus.text.neighbours import Neighbours, neighbours_of
from negfocus.text.sentences import split_sentences
from negfocus_storage.dataset.runs import Tally
from negfocus_storage.readers import to_document
from negfocus_storage.readers.records import Document, ReadOptions, Record, Reject
from negfocus_storage.schema import SCHEMAS

_SHARED = ("document_key", "doc_id", "source", "title", "url", "published")


class ShardRows:
    """Of each text, only the sentences with a possible cue are kept.

    Not a dataclass, because Prefect would then walk through every row of it as a task's argument.
    """

    def __init__(self) -> None:
        self.inputs: dict[str, str] = {}
        self.tally = Tally()
        self.sentences: list[str] = []
        self.encoded: Encoded | None = None  # the sentences, if any, once all are read
        self.starts: list[int] = []
        self.neighbours: list[Neighbours] = []  # each sentence's, only for a model that reads them
        self._owners: list[dict[str, Any]] = []  # each sentence's document
        self._documents: list[dict[str, Any]] = []
        self._rejects: list[Reject] = []

    @property
    def records(self) -> int:
        return len(self._documents) + len(self._rejects)

    @classmethod
    def read(
        cls, records: Iterable[Record | Reject], options: ReadOptions, with_neighbours: bool = False
    ) -> "ShardRows":
        rows = cls()
        for record in records:
            item = to_document(record, options) if isinstance(record, Record) else record
            if isinstance(item, Reject):
                rows._rejects.append(item)
                rows.tally.rejects[item.kind] += 1
                rows.tally.examples.setdefault(item.kind, f"{item.source}, {item.place}: {item.reason}")
            else:
                rows._add(item, options.keep_text, with_neighbours)
        return rows

    def _add(self, document: Document, keep_text: bool, with_neighbours: bool) -> None:
        text, spans = document.text, split_sentences(document.text)
        text_hash = _digest(text)
        counts = {"words": len(text.split()), "sentences": len(spans)}
        row = {name: getattr(document, name) for name in ("doc_id", "source", "place", "title", "url", "published")}
        row |= counts | {
            "document_key": _digest(document.source, document.place, text_hash),
            "text_hash": text_hash,
            "text": text if keep_text and document.extracted else None,
        }
        self._documents.append(row)
        self.tally.counts.update(counts, documents=1)
        if document.warning:
            self.tally.warnings[document.warning] += 1
        for place, span in enumerate(spans):
            if may_negate(sentence := span.of(text)):
                self.sentences.append(sentence)
                self.starts.append(span.start)
                self._owners.append(row)
                if with_neighbours:
                    self.neighbours.append(neighbours_of(text, spans, place))

    def extend(self, other: "ShardRows") -> None:
        self.tally.add(other.tally)
        self.sentences += other.sentences
        self.starts += other.starts
        self.neighbours += other.neighbours
        self._owners += other._owners
        self._documents += other._documents
        self._rejects += other._rejects

    def tables(self, found: Iterable[Sequence[Negation]], model_version: str, run_id: str) -> dict[str, pa.Table]:
        """`found` has the negations of each of `sentences`."""
        origin = {"model_version": model_version, "run_id": run_id}
        documents = {row["document_key"]: {**row, **origin, "negations": 0} for row in self._documents}
        negations = []
        for owner, own in zip(self._owners, found, strict=True):
            key = owner["document_key"]
            documents[key]["negations"] += len(own)
            for negation in own:
                identity = {"negation_id": _digest(key, str(negation.sentence_start + negation.verb_start))}
                negations.append(negation.to_row() | {name: owner[name] for name in _SHARED} | origin | identity)
        rejects = [
            {"source": reject.source, "place": reject.place, "kind": reject.kind, "reason": reject.reason} | origin
            for reject in self._rejects
        ]
        rows = {"negations": negations, "documents": list(documents.values()), "rejects": rejects}
        return {name: pa.Table.from_pylist(rows[name], SCHEMAS[name]) for name in rows}


def _digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:32]
