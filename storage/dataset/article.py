"""An article as the dataset knows it, and what makes two records the same article."""

import datetime
import hashlib
import json
import re
from dataclasses import dataclass, fields
from typing import Any, Self

import pyarrow as pa

from negfocus.versions import STAGES
from negfocus_storage.dataset.fingerprint import resemblance, sketch
from negfocus_storage.readers.records import Document
from negfocus_storage.urls import host_of

READER_VERSION = 1  # raise it when the readers give other text or fields for the same file
_MADE_ID = re.compile(r"[0-9a-f]{16}")
_LEAST_EDIT = 0.25  # below this resemblance, the estimate of what is shared is mostly noise
_LEAST_COPY, _COPY_WORDS = 0.6, 40  # a few words that differ change what a short text says


@dataclass(frozen=True, slots=True)
class Versions:
    """All that decides which rows a text gives."""

    model_version: str
    stages: str

    @classmethod
    def current(cls, model_version: str, cues: str = "all") -> Self:
        stages = {"reader": READER_VERSION, **STAGES, "cues": cues}
        return cls(model_version, " ".join(f"{name}={version}" for name, version in sorted(stages.items())))


@dataclass(frozen=True, slots=True)
class Article:
    """The columns of `documents` that are known before the model runs."""

    document_key: str
    doc_id: str
    source: str
    place: str | None
    title: str | None
    url: str | None
    published: datetime.date | None
    meta: list[tuple[str, str]] | None
    text_hash: str | None  # None where only its negations are left
    words: int | None
    fingerprint: str | None  # None for a row of format 1 whose text has not been seen since
    bands: list[int] | None
    story: str | None = None
    other_keys: list[str] | None = None
    model_version: str | None = None  # None marks a stored article that has lost rows
    stages: str | None = None
    run_id: str | None = None

    @classmethod
    def of(cls, document: Document) -> Self:
        text_hash, own_id, meta = digest(document.text), document.doc_id, list(document.meta.items())
        key = _key(text_hash, own_id, document.title, document.url, document.published, meta)
        given = (document.source, document.place, document.title, document.url, document.published, meta)
        return cls(key, own_id or key[:16], *given, text_hash, len(document.text.split()), *sketch(document.text))

    @classmethod
    def from_table(cls, documents: pa.Table) -> list[Self]:
        return [cls(**row) for row in documents.select(COLUMNS).to_pylist()]

    def to_row(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in COLUMNS}

    @property
    def own_id(self) -> str | None:
        return None if self.doc_id == self.document_key[:16] else self.doc_id

    @property
    def is_anonymous(self) -> bool:
        return self.own_id is None and self.url is None

    @property
    def keys(self) -> list[str]:
        """Every key that stands for it. A row of format 1 also goes by those that its record would get today."""
        keys = [self.document_key, *(self.other_keys or ())]
        if self.fingerprint is None and self.text_hash:
            ids = [self.doc_id, None] if _MADE_ID.fullmatch(self.doc_id) else [self.doc_id]
            keys += [_key(self.text_hash, one, self.title, self.url, self.published, []) for one in ids]
        return keys

    @property
    def format_1_key(self) -> str:
        return digest(self.source, self.place or "", self.text_hash or "")

    def made_by(self, versions: Versions) -> bool:
        return (self.model_version, self.stages) == (versions.model_version, versions.stages)

    def reads_as(self, versions: Versions) -> bool:
        """Whether the same version of the readers gave its text."""
        return any(
            stage.startswith("reader=") and stage in versions.stages.split() for stage in (self.stages or "").split()
        )


COLUMNS = [field.name for field in fields(Article)]


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:32]


def _key(
    text_hash: str,
    own_id: str | None,
    title: str | None,
    url: str | None,
    published: datetime.date | None,
    meta: list[tuple[str, str]],
) -> str:
    """Other fields count only where nothing else tells two outlets' copies apart: many change with every download."""
    others = [] if own_id or url else sorted(meta)
    return digest(json.dumps([text_hash, own_id, title, url, published and published.isoformat(), others]))


def _field_pairs(old: Article, new: Article) -> list[tuple[object, object]]:
    old_id = None if new.own_id is None and _MADE_ID.fullmatch(old.doc_id) else old.own_id
    return [(old_id, new.own_id), (old.title, new.title), (old.url, new.url), (old.published, new.published)]


def fields_agree(old: Article, new: Article) -> bool:
    """No field that both have differs."""
    return all(None in pair or pair[0] == pair[1] for pair in _field_pairs(old, new))


def agrees_with(old: Article, new: Article) -> bool:
    return old.text_hash == new.text_hash and fields_agree(old, new)


def adds_to(old: Article, new: Article) -> bool:
    """The same text and fields, and more fields besides."""
    pairs = _field_pairs(old, new)
    kept = all(before in (None, after) for before, after in pairs)
    return old.text_hash == new.text_hash and kept and any(before != after for before, after in pairs)


def same_outlet(old: Article, new: Article) -> bool:
    """Two sites that print a wire story under the agency's id have an article each."""
    return not (old.url and new.url) or host_of(old.url) == host_of(new.url)


def shared_words(fingerprint: str | None, words: int | None, new: Article) -> float:
    """About how many words of a text are in the new one too."""
    alike = resemblance(fingerprint, new.fingerprint) if fingerprint and new.fingerprint else 0
    return alike / (1 + alike) * ((words or 0) + (new.words or 0)) if alike >= _LEAST_EDIT else 0


def keeps_most(fingerprint: str | None, words: int | None, new: Article) -> bool:
    return shared_words(fingerprint, words, new) > (words or 0) / 2


def is_copy(old: Article, new: Article) -> bool:
    if not (old.fingerprint and new.fingerprint):
        return False
    long_enough = min(old.words or 0, new.words or 0) >= _COPY_WORDS
    return resemblance(old.fingerprint, new.fingerprint) >= (_LEAST_COPY if long_enough else 1)
