"""Decides what each record is: an article that is held, an edit of one, a forgotten one, or a new one."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from negfocus_storage.dataset.article import (
    Article,
    Versions,
    adds_to,
    agrees_with,
    keeps_most,
    same_outlet,
    shared_words,
)
from negfocus_storage.dataset.catalogue import Catalogue, Entry
from negfocus_storage.dataset.forgotten import Forgotten
from negfocus_storage.dataset.lookup import find_candidates
from negfocus_storage.dataset.progress import Progress, earlier_places
from negfocus_storage.dataset.store import Store
from negfocus_storage.dataset.survey import Survey, read_texts
from negfocus_storage.readers.records import Reject

_META_OPTIONS = {"meta_fields", "drop_fields"}
_CUT_SHORT = "The file ends in the middle of this article, which is already held whole. Copy or download it again."


class Admission:
    """The decisions on some surveys, which are made in their order with one search of the dataset."""

    def __init__(
        self,
        store: Store,
        surveys: Sequence[Survey],
        inputs: Mapping[str, Progress],
        unstored: Collection[Entry],
        versions: Versions,
        refresh: bool,
    ) -> None:
        self._store, self._versions, self._refresh = store, versions, refresh
        new = [article for survey in surveys for article in survey.articles]
        self.rejects = [reject for survey in surveys for reject in survey.rejects]
        places = {(one.source, one.place or "") for one in new} | {(one.source, one.place) for one in self.rejects}
        self.earlier = earlier_places(store, places)
        keys = {key for keys in self.earlier.values() for key in keys}
        stored = find_candidates(store.articles, new, keys, {name for name, one in inputs.items() if not one.record})
        taken = {entry.stored for entry in unstored}
        entries = (Entry(article, (part, article.document_key)) for part, article in stored)
        self._catalogue = Catalogue([*(entry for entry in entries if entry.stored not in taken), *unstored])
        self._forgotten = Forgotten(store.forgotten, new, keys)
        self._present = {(one.source, mark) for one in new for mark in (one.document_key, one.text_hash)}
        self._shared_urls = _shared_urls(new)

        self.counts: Counter[str] = Counter()
        self.seen: dict[tuple[str, str], str] = {}  # by source and place, the key of what is there
        self.amended: dict[Entry, None] = {}  # where only columns of `documents` have changed
        self.for_the_model: dict[Entry, None] = {}
        for survey in surveys:
            for row, article in enumerate(survey.articles):
                self._survey, self._row = survey, row  # where the record in hand has its text
                self._admit(article, inputs[article.source])

    def _admit(self, new: Article, progress: Progress) -> None:
        place = (new.source, new.place or "")
        before = self.earlier.get(place, [])
        entry, was = self._same_record(new), None
        if progress.same_bytes:
            was = next((key for key in before if self._catalogue.with_key(key) or self._forgotten.has(key)), None)
        there = self._catalogue.with_key(was) if was else None
        if there and new.document_key in there.article.keys:  # format 1 may have stored it twice
            entry = there
        if was and was != new.document_key and entry in (None, there):
            if not (there and self._read_otherwise(there, new, was, progress)):
                self.seen[place] = was
                return
            entry = there
        elif entry:
            self._meet_again(entry, new, progress)
        elif self._forgotten.covers(new):
            self.counts["forgotten"] += 1
        elif not (entry := self._admit_unknown(new, before, progress)):
            return
        progress.has_articles = True
        is_current = entry is not None and entry.article.text_hash == new.text_hash
        self.seen[place] = entry.article.document_key if entry and is_current else new.document_key
        if entry and entry.text and new.source not in entry.waiting:
            entry.waiting.add(new.source)
            progress.unstored += 1

    def _same_record(self, new: Article) -> Entry | None:
        """Rows of format 1 have keys that were made from their place, and no other fields."""
        if (entry := self._catalogue.with_key(new.format_1_key)) and entry.article.fingerprint is None:
            return entry
        of_format_1 = (one for one in self._catalogue.with_value("text", new.text_hash) if not one.article.fingerprint)
        return self._catalogue.with_key(new.document_key) or next(
            (entry for entry in of_format_1 if agrees_with(entry.article, new)), None
        )

    def _read_otherwise(self, entry: Entry, new: Article, was: str, progress: Progress) -> bool:
        """The same bytes give another record than they did. Returns whether it is taken for the article there.

        Options that were meant for another input must do no harm, so the stored article stands unless the options name
        this input, only add fields, or are the same and the readers have changed.
        """
        old = entry.article
        if old.document_key == was:
            is_upgrade = self._refresh and not progress.changed_options and not old.reads_as(self._versions)
            if adds_to(old, new) or (
                not agrees_with(old, new) and (progress.is_asked_for or (is_upgrade and self._is_edit(entry, new)))
            ):
                self._replace(entry, new)
                return True
            if old.text_hash == new.text_hash:
                progress.misread += new.document_key not in old.keys and not agrees_with(old, new)
                self._meet_again(entry, new, progress)
                return True
        progress.misread += 1
        return False

    def _admit_unknown(self, new: Article, before: Sequence[str], progress: Progress) -> Entry | None:
        at_place = self._at_place(new, before, progress)
        for entry in at_place:
            if agrees_with(entry.article, new) and not adds_to(entry.article, new):  # such as under a wrong --id-field
                self._meet_again(entry, new, progress)
                return entry
        namesakes = self._namesakes(new, at_place)
        if self._row in self._survey.broken_off and any(_is_start_of(entry.article, new) for entry in namesakes):
            self.rejects.append(Reject(new.source, new.place or "", "truncated", _CUT_SHORT))
            return None
        edited = (entry for entry in reversed(namesakes) if self._is_edit(entry, new))
        best = max(edited, key=lambda one: shared_words(one.article.fingerprint, one.article.words, new), default=None)
        if best is None:
            self._hand_to_model(best := Entry(new), replace(new, story=self._catalogue.story_of(new), other_keys=[]))
        elif _is_older(new, best.article):
            self._amend(best, replace(best.article, other_keys=[*(best.article.other_keys or ()), new.document_key]))
            self.counts["known"] += 1
        else:
            self._replace(best, new)
        return best

    def _at_place(self, new: Article, keys: Sequence[str], progress: Progress) -> list[Entry]:
        """The articles that stood where this one does, unless they have only moved within the input."""
        entries = list(filter(None, map(self._catalogue.with_key, keys)))
        entries += [] if progress.record else self._catalogue.with_value("place", (new.source, new.place))
        return [
            entry
            for entry in entries
            if (new.is_anonymous or entry.article.is_anonymous or agrees_with(entry.article, new))
            for old in [entry.article]
            if (new.source, old.document_key if old.text_hash == new.text_hash else old.text_hash) not in self._present
        ]

    def _namesakes(self, new: Article, at_place: list[Entry]) -> list[Entry]:
        """The articles with its id or URL, or without those its place."""

        def is_namesake(old: Article) -> bool:
            if new.own_id and old.own_id == new.own_id:
                return same_outlet(old, new)
            return bool(new.url) and old.url == new.url and new.url not in self._shared_urls

        named = [*self._catalogue.with_value("id", new.own_id), *self._catalogue.with_value("url", new.url)]
        return [one for one in (*self._catalogue.sharing_a_band(new), *named) if is_namesake(one.article)] + at_place

    def _is_edit(self, entry: Entry, new: Article) -> bool:
        old = entry.article
        if old.fingerprint or not (old.text_hash and entry.stored):
            return keeps_most(old.fingerprint, old.words, new)
        # Of a text in format 1, only the negated sentences are known.
        if old.text_hash == new.text_hash or (old.title and old.published and _heading(old) == _heading(new)):
            return True
        sentences = self._store.articles.sentences(*entry.stored)
        [text] = read_texts(self._store.dataset, self._survey.spool or "", [self._row])
        return sum(sentence in text for sentence in sentences) > len(sentences) / 2

    def _meet_again(self, entry: Entry, new: Article, progress: Progress) -> None:
        """A held article is annotated again only if its rows are damaged, or the user asks for more than they have."""
        old = entry.article
        if old.text_hash not in (None, new.text_hash) or entry.text:  # an old version, or one that is being annotated
            self.counts["known"] += 1
            return
        if old.fingerprint is None:
            keys = [key for key in dict.fromkeys([*old.keys, new.document_key]) if key != old.document_key]
            found = {name: getattr(new, name) for name in ("text_hash", "words", "fingerprint", "bands")}
            found |= {"place": old.place or new.place, "story": self._catalogue.story_of(new), "other_keys": keys}
            self._amend(entry, old := replace(old, **found))
        if (
            old.model_version is None
            or (self._refresh and not old.made_by(self._versions))
            or ("keep_text" in progress.changed_options and self._row in self._survey.kept)
            or (progress.changed_options & _META_OPTIONS and old.meta != new.meta)
        ):
            self._hand_to_model(entry, replace(old, meta=new.meta))
        else:
            self.counts["known"] += 1

    def _amend(self, entry: Entry, article: Article) -> None:
        entry.article = article
        self._catalogue.add(entry)
        self.amended[entry] = None

    def _replace(self, entry: Entry, new: Article) -> None:
        keys = [key for key in dict.fromkeys(entry.article.keys) if key != new.document_key]
        story = entry.article.story if entry.article.fingerprint else None
        self._hand_to_model(entry, replace(new, story=story or self._catalogue.story_of(new), other_keys=keys))

    def _hand_to_model(self, entry: Entry, article: Article) -> None:
        versions, run_id = self._versions, self._store.run.run_id
        entry.article = replace(article, model_version=versions.model_version, stages=versions.stages, run_id=run_id)
        entry.text = (self._survey.spool or "", self._row)
        self._catalogue.add(entry)
        self.for_the_model[entry] = None


def _shared_urls(articles: Sequence[Article]) -> set[str]:
    """A URL that one input gives to articles with different ids, such as a front page's, names none of them."""
    ids: dict[tuple[str, str], set[str]] = defaultdict(set)
    for article in articles:
        if article.url and article.own_id:
            ids[article.source, article.url].add(article.own_id)
    return {url for (_, url), own in ids.items() if len(own) > 1}


def _heading(article: Article) -> tuple[object, ...]:
    return article.title, article.published


def _is_start_of(old: Article, new: Article) -> bool:
    words = new.words or 0
    return words < (old.words or 0) and shared_words(old.fingerprint, old.words, new) > 0.75 * words


def _is_older(new: Article, old: Article) -> bool:
    """As when an archive is added later. Otherwise the version that is read last is taken for the latest."""
    return new.source != old.source and bool(new.published and old.published and new.published < old.published)
