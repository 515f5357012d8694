"""The articles that some new records are compared with: stored ones, and those that still wait for the model."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

from negfocus_storage.dataset.article import Article, is_copy
from negfocus_storage.dataset.lookup import MOST_BY_BAND, MOST_BY_NAME


@dataclass(eq=False, slots=True)
class KnownArticle:
    """One article through all its versions."""

    article: Article  # the latest
    stored: tuple[str, str] | None = None  # the part and key of the version in the tables
    text: tuple[str, int] | None = None  # the spool and row of the latest, while it waits for the model
    waiting: set[str] = field(default_factory=set)  # the inputs that are not done until then


class Catalogue:
    def __init__(self, articles: Iterable[KnownArticle]) -> None:
        self._by_key: dict[str, KnownArticle] = {}
        self._by_value: dict[Hashable, list[KnownArticle]] = defaultdict(list)
        for known in articles:
            self.add(known)

    def add(self, known: KnownArticle) -> None:
        """Also after it has changed. It is then found by its old values too."""
        article = known.article
        for key in article.keys:
            self._by_key.setdefault(key, known)
        self._by_key[article.document_key] = known
        values = [("id", article.own_id), ("url", article.url), ("place", (article.source, article.place))]
        values += [("text", article.text_hash)] if article.fingerprint is None else []
        for value in (*values, *(article.bands or ())):
            if not (holders := self._by_value[value]) or holders[-1] is not known:
                holders.append(known)

    def with_key(self, key: str) -> KnownArticle | None:
        return self._by_key.get(key)

    def with_value(self, kind: str, value: Hashable) -> list[KnownArticle]:
        """`kind` is id, url, place or text. Only rows of format 1 are listed by their text."""
        return self._by_value.get((kind, value), [])[-MOST_BY_NAME:] if value is not None else []

    def sharing_a_band(self, article: Article) -> list[KnownArticle]:
        holders = (known for band in article.bands or () for known in self._by_value.get(band, [])[-MOST_BY_BAND:])
        return list(dict.fromkeys(holders))

    def story_of(self, article: Article) -> str | None:
        """That of a near copy, or else a new one, which is named for this text."""
        copies = (known.article for known in self.sharing_a_band(article) if is_copy(known.article, article))
        return next((copy.story for copy in copies if copy.story), article.text_hash)
