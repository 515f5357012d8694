"""A shard's rows: its documents as they are read, then the negations that were found in them."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Any

import pyarrow as pa

from negfocus.annotator import Parsed, Parser
from negfocus.negation import Negation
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
        self.texts: list[str] = []
        self.parsed: Parsed | None = None  # in place of the texts, once all are read
        self._documents: list[dict[str, Any]] = []
        self._rejects: list[Reject] = []

    @property
    def records(self) -> int:
        return len(self._documents) + len(self._rejects)

    @classmethod
    def read(cls, records: Iterable[Record | Reject], options: ReadOptions) -> "ShardRows":
        rows = cls()
        for record in records:
            item = to_document(record, options) if isinstance(record, Record) else record
            if isinstance(item, Reject):
                rows._rejects.append(item)
                rows.tally.rejects[item.kind] += 1
                rows.tally.examples.setdefault(item.kind, f"{item.source}, {item.place}: {item.reason}")
            else:
                rows._add(item, options.keep_text)
        return rows

    def _add(self, document: Document, keep_text: bool) -> None:
        text = document.text
        text_hash = _digest(text)
        counts = {"words": len(text.split())}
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
        self.texts.append(text)

    def parse(self, parser: Parser) -> None:
        self.parsed, self.texts = parser.parse(self.texts), []
        self.tally.counts["sentences"] += sum(self.parsed.sentence_counts)
        for row, count in zip(self._documents, self.parsed.sentence_counts, strict=True):
            row["sentences"] = count

    def extend(self, other: "ShardRows") -> None:
        self.tally.add(other.tally)
        self.texts += other.texts
        self._documents += other._documents
        self._rejects += other._rejects

    def tables(self, found: Iterable[Sequence[Negation]], model_version: str, run_id: str) -> dict[str, pa.Table]:
        """`found` has the negations of each document."""
        origin = {"model_version": model_version, "run_id": run_id}
        documents = {row["document_key"]: {**row, **origin, "negations": 0} for row in self._documents}
        negations = []
        for owner, own in zip(self._documents, found, strict=True):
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
