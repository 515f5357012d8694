"""Decides what each record is: an article that is held, an edit of one, a forgotten one, or a new one."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from negfocus_storage.dataset.article import (
    Article,
    Versions,
    adds_to,
    agrees_with,
    fields_agree,
    keeps_most,
    same_outlet,
    shared_words,
)
from negfocus_storage.dataset.catalogue import Catalogue, KnownArticle
from negfocus_storage.dataset.forgotten import Forgotten
from negfocus_storage.dataset.lookup import find_candidates
from negfocus_storage.dataset.progress import Progress, earlier_places
from negfocus_storage.dataset.store import Store
from negfocus_storage.dataset.survey import Survey, read_texts
from negfocus_storage.readers.records import Reject

_META_OPTIONS = {"meta_fields", "drop_fields"}
_TEXT_OPTIONS = {"text_field", "encoding"}
_FIELD_OPTIONS = {"id_field", "title_field", "url_field", "date_field", "date_order", "encoding"}
_CUT_SHORT = "The file ends in the middle of this article, which is already held whole. Copy or download it again."


class Admission:
    """The decisions on some surveys, which are made in their order with one search of the dataset."""

    def __init__(
        self,
        store: Store,
        surveys: Sequence[Survey],
        inputs: Mapping[str, Progress],
        unstored: Collection[KnownArticle],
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
        taken = {known.stored for known in unstored}
        held = (KnownArticle(article, (part, article.document_key)) for part, article in stored)
        self._catalogue = Catalogue([*(known for known in held if known.stored not in taken), *unstored])
        self._forgotten = Forgotten(store.forgotten, new, keys)
        self._present = {(one.source, mark) for one in new for mark in (one.document_key, one.text_hash)}
        self._shared_urls = _shared_urls(new)

        self.counts: Counter[str] = Counter()
        self.seen: dict[tuple[str, str], str] = {}  # by source and place, the key of what is there
        self.amended: dict[KnownArticle, None] = {}  # where only columns of `documents` have changed
        self.for_the_model: dict[KnownArticle, None] = {}
        for article in new:
            progress = inputs[article.source]
            progress.is_refused = progress.is_refused or self._is_misread(article, progress)
        self.rejects = [reject for reject in self.rejects if not inputs[reject.source].is_refused]
        for survey in surveys:
            for row, article in enumerate(survey.articles):
                self._survey, self._row = survey, row  # where the record in hand has its text
                if not inputs[article.source].is_refused:
                    self._admit(article, inputs[article.source])

    def _is_misread(self, new: Article, progress: Progress) -> bool:
        """Whether other options make a held article of a changed input look like an edit, or like a new one."""
        if progress.same_bytes or not (untried := progress.untried_options) or self._same_record(new):
            return False
        there = filter(None, map(self._catalogue.with_key, self.earlier.get((new.source, new.place or ""), ())))
        return any(
            untried & _FIELD_OPTIONS
            and not fields_agree(old, new)
            and (new.source, old.document_key) not in self._present
            if old.text_hash == new.text_hash
            else untried & _TEXT_OPTIONS and fields_agree(old, new) and (new.source, old.text_hash) not in self._present
            for old in (known.article for known in self._namesakes(new, list(there)))
        )

    def _admit(self, new: Article, progress: Progress) -> None:
        place = (new.source, new.place or "")
        before = self.earlier.get(place, [])
        known, was = self._same_record(new), None
        if progress.same_bytes:
            was = next((key for key in before if self._catalogue.with_key(key) or self._forgotten.has(key)), None)
        there = self._catalogue.with_key(was) if was else None
        if there and new.document_key in there.article.keys:  # format 1 may have stored it twice
            known = there
        if was and was != new.document_key and known in (None, there):
            if not (there and self._read_otherwise(there, new, was, progress)):
                self.seen[place] = was
                return
            known = there
        elif known:
            self._meet_again(known, new, progress)
        elif self._forgotten.covers(new):
            self.counts["forgotten"] += 1
        elif not (known := self._admit_unknown(new, before, progress)):
            return
        progress.has_articles = True
        is_current = known is not None and known.article.text_hash == new.text_hash
        self.seen[place] = known.article.document_key if known and is_current else new.document_key
        if known and known.text and new.source not in known.waiting:
            known.waiting.add(new.source)
            progress.unstored += 1

    def _same_record(self, new: Article) -> KnownArticle | None:
        """Rows of format 1 have keys that were made from their place, and no other fields."""
        if (known := self._catalogue.with_key(new.format_1_key)) and known.article.fingerprint is None:
            return known
        of_format_1 = (one for one in self._catalogue.with_value("text", new.text_hash) if not one.article.fingerprint)
        return self._catalogue.with_key(new.document_key) or next(
            (known for known in of_format_1 if agrees_with(known.article, new)), None
        )

    def _read_otherwise(self, known: KnownArticle, new: Article, was: str, progress: Progress) -> bool:
        """The same bytes give another record than they did. Returns whether it is taken for the article there.

        Options that were meant for another input must do no harm, so the stored article stands unless the options name
        this input, only add fields, or are the same and the readers have changed.
        """
        old = known.article
        if old.document_key == was:
            is_upgrade = self._refresh and not progress.changed_options and not old.reads_as(self._versions)
            if adds_to(old, new) or (
                not agrees_with(old, new) and (progress.is_asked_for or (is_upgrade and self._is_edit(known, new)))
            ):
                self._replace(known, new)
                return True
            if old.text_hash == new.text_hash:
                progress.misread += new.document_key not in old.keys and not agrees_with(old, new)
                self._meet_again(known, new, progress)
                return True
        progress.misread += 1
        return False

    def _admit_unknown(self, new: Article, before: Sequence[str], progress: Progress) -> KnownArticle | None:
        at_place = self._at_place(new, before, progress)
        for known in at_place:
            if agrees_with(known.article, new) and not adds_to(known.article, new):  # such as under a wrong --id-field
                self._meet_again(known, new, progress)
                return known
        namesakes = self._namesakes(new, at_place)
        if self._row in self._survey.broken_off and any(_is_start_of(known.article, new) for known in namesakes):
            self.rejects.append(Reject(new.source, new.place or "", "truncated", _CUT_SHORT))
            return None
        edited = (known for known in reversed(namesakes) if self._is_edit(known, new))
        best = max(edited, key=lambda one: shared_words(one.article.fingerprint, one.article.words, new), default=None)
        if best is None:
            self._hand_to_model(
                best := KnownArticle(new), replace(new, story=self._catalogue.story_of(new), other_keys=[])
            )
        elif _is_older(new, best.article):
            self._amend(best, replace(best.article, other_keys=[*(best.article.other_keys or ()), new.document_key]))
            self.counts["known"] += 1
        else:
            self._replace(best, new)
        return best

    def _at_place(self, new: Article, keys: Sequence[str], progress: Progress) -> list[KnownArticle]:
        """The articles that stood where this one does, unless they have only moved within the input."""
        held = list(filter(None, map(self._catalogue.with_key, keys)))
        held += [] if progress.record else self._catalogue.with_value("place", (new.source, new.place))
        return [
            known
            for known in held
            if (new.is_anonymous or known.article.is_anonymous or agrees_with(known.article, new))
            for old in [known.article]
            if (new.source, old.document_key if old.text_hash == new.text_hash else old.text_hash) not in self._present
        ]

    def _namesakes(self, new: Article, at_place: list[KnownArticle]) -> list[KnownArticle]:
        """The articles with its id or URL, or without those its place."""

        def is_namesake(old: Article) -> bool:
            if new.own_id and old.own_id == new.own_id:
                return same_outlet(old, new)
            return bool(new.url) and old.url == new.url and new.url not in self._shared_urls

        named = [*self._catalogue.with_value("id", new.own_id), *self._catalogue.with_value("url", new.url)]
        return [one for one in (*self._catalogue.sharing_a_band(new), *named) if is_namesake(one.article)] + at_place

    def _is_edit(self, known: KnownArticle, new: Article) -> bool:
        old = known.article
        if old.fingerprint or not (old.text_hash and known.stored):
            return keeps_most(old.fingerprint, old.words, new)
        # Of a text in format 1, only the negated sentences are known.
        if old.text_hash == new.text_hash or (old.title and old.published and _heading(old) == _heading(new)):
            return True
        sentences = self._store.articles.sentences(*known.stored)
        [text] = read_texts(self._store.dataset, self._survey.spool or "", [self._row])
        return sum(sentence in text for sentence in sentences) > len(sentences) / 2

    def _meet_again(self, known: KnownArticle, new: Article, progress: Progress) -> None:
        """A held article is annotated again only if its rows are damaged, or the user asks for more than they have."""
        old = known.article
        if old.text_hash not in (None, new.text_hash) or known.text:  # an old version, or one that is being annotated
            self.counts["known"] += 1
            return
        if old.fingerprint is None:
            keys = [key for key in dict.fromkeys([*old.keys, new.document_key]) if key != old.document_key]
            found = {name: getattr(new, name) for name in ("text_hash", "words", "fingerprint", "bands")}
            found |= {"place": old.place or new.place, "story": self._catalogue.story_of(new), "other_keys": keys}
            self._amend(known, old := replace(old, **found))
        if (
            old.model_version is None
            or (self._refresh and not old.made_by(self._versions))
            or ("keep_text" in progress.changed_options and self._row in self._survey.kept)
            or (progress.changed_options & _META_OPTIONS and old.meta != new.meta)
        ):
            self._hand_to_model(known, replace(old, meta=new.meta))
        else:
            self.counts["known"] += 1

    def _amend(self, known: KnownArticle, article: Article) -> None:
        known.article = article
        self._catalogue.add(known)
        self.amended[known] = None

    def _replace(self, known: KnownArticle, new: Article) -> None:
        keys = [key for key in dict.fromkeys(known.article.keys) if key != new.document_key]
        story = known.article.story if known.article.fingerprint else None
        self._hand_to_model(known, replace(new, story=story or self._catalogue.story_of(new), other_keys=keys))

    def _hand_to_model(self, known: KnownArticle, article: Article) -> None:
        versions, run_id = self._versions, self._store.run.run_id
        known.article = replace(article, model_version=versions.model_version, stages=versions.stages, run_id=run_id)
        known.text = (self._survey.spool or "", self._row)
        self._catalogue.add(known)
        self.for_the_model[known] = None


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
