"""A sentence with those around it that say who speaks, and what holds instead."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from negfocus.spans import Span
from negfocus.text.quotations import interview_turns, open_quotations, quotation_changes
from negfocus.text.sentences import split_sentences

# EARLIER and LATER are where a long quotation opens and closes. EARLIER may also name the "he" of "he said".
EARLIER, PREVIOUS, OWN, NEXT, LATER = PLACES = range(5)
_ATTRIBUTED = re.compile(r"""["“]|\b(?:[Hh]e|[Ss]he|[Tt]hey) (?:\w+ )?(?:said|says|added|adds|told)""")


class Passage(NamedTuple):
    """Each field has a value for each of `PLACES`."""

    sentences: tuple[str, ...]  # empty where there is none
    quoted: tuple[str, ...] = ("",) * len(PLACES)  # the quotation mark that is open as the sentence starts
    new_paragraph: tuple[bool, ...] = (False,) * len(PLACES)

    @property
    def sentence(self) -> str:
        return self.sentences[OWN]


class Mention(NamedTuple):
    """Some words of a passage."""

    place: int
    span: Span

    def of(self, passage: Passage) -> str:
        return self.span.of(passage.sentences[self.place])


class Article:
    """A text cut into sentences."""

    def __init__(self, text: str, spans: Sequence[Span] | None = None) -> None:
        self.spans = split_sentences(text) if spans is None else spans
        self.sentences = [span.of(text) for span in self.spans]
        gaps = (text[before.end : after.start] for before, after in zip(self.spans, self.spans[1:], strict=False))
        self._new_paragraph = [False, *("\n" in gap or "\r" in gap for gap in gaps)]
        self._quotations = open_quotations(self.sentences, self._new_paragraph)
        self._closing = {found[0]: place for place, found in enumerate(self._quotations) if found}
        self.turns = interview_turns(text, self.spans, self._new_paragraph)

    def around(self, place: int) -> list[int | None]:
        """Which sentence stands at each of `PLACES` in this one's passage."""
        inside, running = self._quotations[place], self._quotations[min(place + 1, len(self.spans) - 1)]
        earlier = place - 2 if inside or _ATTRIBUTED.search(self.sentences[place]) else -1
        earlier = min(self._introduction(inside[0]), earlier) if inside else earlier
        later = self._closing[running[0]] if running else -1
        chosen = (earlier, place - 1, place, place + 1, later if later > place + 1 else -1)
        return [one if 0 <= one < len(self.spans) else None for one in chosen]

    def _introduction(self, opening: int) -> int:
        """The sentence that says whose quotation opens here: this one, or the one before if this is all quotation."""
        changes = [place for place, _ in quotation_changes(self.sentences[opening], "")]
        return opening - 1 if opening and changes == [0] else opening

    def passage(self, place: int) -> Passage:
        around = self.around(place)
        return Passage(
            tuple("" if one is None else self.sentences[one] for one in around),
            tuple(found[1] if one is not None and (found := self._quotations[one]) else "" for one in around),
            tuple(one is not None and self._new_paragraph[one] for one in around),
        )


def passage_of(sentence: str, previous: str = "", following: str = "") -> Passage:
    """The passage of a sentence whose article is not at hand."""
    sentences = ("", previous, sentence, following, "")
    quotations = open_quotations(sentences, [False] * len(PLACES))
    return Passage(sentences, tuple(found[1] if found else "" for found in quotations))
