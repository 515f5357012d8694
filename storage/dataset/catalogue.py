"""The articles that some new records are compared with: stored ones, and those that still wait for the model."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

from negfocus_storage.dataset.article import Article, is_copy
from negfocus_storage.dataset.lookup import MOST_BY_BAND, MOST_BY_NAME


@dataclass(eq=False, slots=True)
class Entry:
    """One article through all its versions."""

    article: Article  # the latest
    stored: tuple[str, str] | None = None  # the part and key of the version in the tables
    text: tuple[str, int] | None = None  # the spool and row of the latest, while it waits for the model
    waiting: set[str] = field(default_factory=set)  # the inputs that are not done until then


class Catalogue:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self._by_key: dict[str, Entry] = {}
        self._by_value: dict[Hashable, list[Entry]] = defaultdict(list)
        for entry in entries:
            self.add(entry)

    def add(self, entry: Entry) -> None:
        """Also after it has changed. It is then found by its old values too."""
        article = entry.article
        for key in article.keys:
            self._by_key.setdefault(key, entry)
        self._by_key[article.document_key] = entry
        values = [("id", article.own_id), ("url", article.url), ("place", (article.source, article.place))]
        values += [("text", article.text_hash)] if article.fingerprint is None else []
        for value in (*values, *(article.bands or ())):
            if not (holders := self._by_value[value]) or holders[-1] is not entry:
                holders.append(entry)

    def with_key(self, key: str) -> Entry | None:
        return self._by_key.get(key)

    def with_value(self, kind: str, value: Hashable) -> list[Entry]:
        """`kind` is id, url, place or text. Only rows of format 1 are listed by their text."""
        return self._by_value.get((kind, value), [])[-MOST_BY_NAME:] if value is not None else []

    def sharing_a_band(self, article: Article) -> list[Entry]:
        holders = (entry for band in article.bands or () for entry in self._by_value.get(band, [])[-MOST_BY_BAND:])
        return list(dict.fromkeys(holders))

    def story_of(self, article: Article) -> str | None:
        """That of a near copy, or else a new one, which is named for this text."""
        copies = (entry.article for entry in self.sharing_a_band(article) if is_copy(entry.article, article))
        return next((copy.story for copy in copies if copy.story), article.text_hash)
