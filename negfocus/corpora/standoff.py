"""Labels that carry no text, and find their sentence in any copy of its article, however that is spaced or wrapped.

Offsets count only the characters that are not white space, from the start of the labelled sentence.
"""

import hashlib
from bisect import bisect_left
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cached_property

from negfocus.spans import Span
from negfocus.text.passages import NEXT, PREVIOUS, Article, Mention, Passage
from negfocus.text.words import split_words

Pair = tuple[int, int]
Key = tuple[int, int, str]  # a sentence's likely start, its length and its digest
Pieces = Sequence[Pair | str]  # a new sentence: stretches of the article, and what is put between them


class Source:
    """One article's text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.places = [place for place, character in enumerate(text) if not character.isspace()]
        self._letters = "".join(text.split())
        self._shift = 0  # between this copy and the one that was labelled

    @cached_property
    def article(self) -> Article:
        return Article(self.text)

    def key(self, sentence: Span) -> Key:
        start, end = (bisect_left(self.places, place) for place in (sentence.start, sentence.end))
        return start, end - start, _digest(self._letters[start:end])

    def find(self, key: Key) -> "Anchor | None":
        likely, length, digest = key
        for start in (likely + self._shift, *range(len(self._letters) - length + 1)):
            if start >= 0 and _digest(self._letters[start : start + length]) == digest:
                self._shift = start - likely
                return Anchor(self, Span(self.places[start], self.places[start + length - 1] + 1))
        return None


class Anchor:
    """One sentence of an article, which offsets count from."""

    def __init__(self, source: Source, sentence: Span) -> None:
        self._source, self.sentence = source, sentence
        self._origin = bisect_left(source.places, sentence.start)
        article = source.article
        if sentence not in article.spans:  # it was cut otherwise when it was labelled
            others = (span for span in article.spans if not span.overlaps(sentence))
            article = Article(source.text, sorted([sentence, *others]))
        place = article.spans.index(sentence)
        self.passage: Passage = article.passage(place)
        self.spans = [None if one is None else article.spans[one] for one in article.around(place)]

    def pair(self, span: Span) -> Pair:
        """From a span of the article."""
        start, end = (bisect_left(self._source.places, place) - self._origin for place in (span.start, span.end))
        return start, end

    def span(self, pair: Pair) -> Span:
        """In the article."""
        if not 0 <= self._origin + pair[0] < self._origin + pair[1] <= len(self._source.places):
            raise ValueError(f"{list(pair)} lies outside the article")
        return Span(self._source.places[self._origin + pair[0]], self._source.places[self._origin + pair[1] - 1] + 1)

    def mention(self, pair: Pair) -> Mention | None:
        """None if it lies outside the passage."""
        span = self.span(pair)
        inside = ((place, one) for place, one in enumerate(self.spans) if one and one.contains(span))
        return next((Mention(place, span.shifted(-one.start)) for place, one in inside), None)

    def pieces(self, text: str) -> Pieces:
        """A sentence that is made mostly of the words of this one and its neighbours."""
        near = [span for span in self.spans[PREVIOUS : NEXT + 1] if span]
        start = near[0].start
        given = [word.span.shifted(start) for word in split_words(self._source.text[start : near[-1].end])]
        wanted = [word.span for word in split_words(text)]
        matcher = SequenceMatcher(None, [w.of(self._source.text) for w in given], [w.of(text) for w in wanted], False)
        pieces: list[Pair | str] = []
        done = 0
        for i, j, size in matcher.get_matching_blocks()[:-1]:
            pieces += [text[done : wanted[j].start], self.pair(Span(given[i].start, given[i + size - 1].end))]
            done = wanted[j + size - 1].end
        return [piece for piece in (*pieces, text[done:]) if piece]

    def written(self, pieces: Pieces) -> str:
        text = "".join(piece if isinstance(piece, str) else self.span(piece).of(self._source.text) for piece in pieces)
        return " ".join(text.split())


def _digest(letters: str) -> str:
    return hashlib.sha256(letters.encode(errors="replace")).hexdigest()[:10]
