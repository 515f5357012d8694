"""A negated clause with the negation taken out, which each kind of alternative then edits."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import NamedTuple, Self

from negfocus.alternatives.phrases import NOUNS, WH_WORDS, Phrase, forms, head_noun, is_plural_noun, spell, words
from negfocus.alternatives.verbs import AUXILIARIES, MODALS, inflect

_PLURAL_WORDS = frozenset("we you they these those both many some several others few people police".split())


class NoAlternative(Exception):
    """Nothing affirmative can be said. The message is the reason that users see."""


class Part(NamedTuple):
    """A role, or words between roles under the label ''. `denied` is false of a modifier that comes before the cue."""

    label: str
    tokens: Phrase
    focus: bool = False
    denied: bool = True

    @property
    def text(self) -> str:
        return forms(self.tokens)

    @property
    def first(self) -> str:
        return self.tokens[0].form

    @property
    def is_argument(self) -> bool:
        return "ARG" in self.label and "ARGM" not in self.label

    @property
    def is_noun_phrase(self) -> bool:
        first = self.tokens[0]
        opens = first.tag in NOUNS or first.tag in ("DT", "PDT", "PRP$", "JJ", "JJR", "JJS", "$")
        return opens and first.form not in WH_WORDS and head_noun(self.tokens) is not None

    def saying(self, *phrases: Phrase) -> "Part":
        return self._replace(tokens=tuple(token for phrase in phrases for token in phrase))


@dataclass(frozen=True, slots=True)
class Clause:
    """Reads as: front, subject, first auxiliary, middle, other auxiliaries, verb, rest."""

    front: tuple[Part, ...]
    subject: Part
    auxiliaries: tuple[str, ...]  # spelled in full, without supporting do
    middle: tuple[Part, ...]
    verb: str
    lemma: str
    form: str  # the verb's Penn tag, once supporting do is gone
    rest: tuple[Part, ...]
    cue: str
    sequel: Phrase  # what follows the clause in its sentence

    @property
    def parts(self) -> tuple[Part, ...]:
        return (*self.front, self.subject, *self.middle, *self.rest)

    @property
    def following(self) -> Phrase:
        """The words after the verb."""
        return tuple(token for part in self.rest for token in part.tokens)

    @property
    def modifiers(self) -> Iterator[Part]:
        return (part for part in (*self.front, *self.middle, *self.rest) if not part.is_argument)

    @property
    def focus(self) -> Part | None:
        return next((part for part in self.parts if part.focus), None)

    @property
    def finite(self) -> str:
        return self.auxiliaries[0] if self.auxiliaries else self.verb

    @property
    def modal(self) -> str | None:
        return self.finite if self.auxiliaries and self.finite in MODALS else None

    @property
    def is_past(self) -> bool:
        return self.finite in ("was", "were", "had", "could") or self.form == "VBD"

    @property
    def is_perfect(self) -> bool:
        return any(AUXILIARIES.get(word) == "have" for word in self.auxiliaries)

    @property
    def is_passive(self) -> bool:
        return self.form == "VBN" and any(AUXILIARIES.get(word) == "be" for word in self.auxiliaries)

    @property
    def is_plural(self) -> bool:
        """Whether the subject takes *are* and *were*. The clause's own verb is better evidence than the nouns."""
        tokens, head = self.subject.tokens, head_noun(self.subject.tokens)
        if self.finite in ("is", "was", "has") or self.form == "VBZ" or self.subject.text == "i":
            return False
        if self.finite in ("are", "were", "have") or self.form == "VBP":
            return True
        if head is None or tokens[0].tag in ("VBG", "TO", "WP"):
            return tokens[0].form in _PLURAL_WORDS
        joined = any(token.form == "and" for token in takewhile(lambda token: token.tag[0] not in "ITWV", tokens))
        counted = head.tag == "CD" and head.form != "one"
        return joined or counted or is_plural_noun(head) or bool({head.form, tokens[0].form} & _PLURAL_WORDS)

    def conjugate(self, lemma: str, tag: str) -> str:
        """The form that agrees with the subject. Either VBZ or VBP asks for the present."""
        me = self.subject.text == "i"
        if tag in ("VBZ", "VBP"):
            tag = "VBP" if me or self.is_plural else "VBZ"
        if lemma == "be" and tag in ("VBD", "VBP"):
            return ("were" if self.is_plural else "was") if tag == "VBD" else ("am" if me else "are")
        return inflect(lemma, tag)

    def with_verb(self, lemma: str) -> Self:
        """Another verb in the same tense."""
        return replace(self, verb=self.conjugate(lemma, self.form), lemma=lemma)

    def recast(self, lead: str, tag: str, adverbs: str = "") -> Self:
        """The verb, still passive if it was, in the form `tag` after new auxiliaries: *used to* and VB."""
        if self.is_passive:
            return replace(self, auxiliaries=(*lead.split(), self.conjugate("be", tag), *adverbs.split()))
        auxiliaries = (*lead.split(), *adverbs.split())
        return replace(self, auxiliaries=auxiliaries, verb=self.conjugate(self.lemma, tag), form=tag)

    def swap(self, old: Part, *new: Part) -> Self:
        """With `old` replaced, or left out."""

        def swapped(parts: tuple[Part, ...]) -> tuple[Part, ...]:
            return tuple(kept for part in parts for kept in (new if part is old else [part]))

        return replace(self, front=swapped(self.front), middle=swapped(self.middle), rest=swapped(self.rest))

    def with_adverb(self, adverb: str) -> Self:
        return replace(self, middle=(*self.middle, Part("ARGM-ADV", words(adverb))))

    def say(self, *ending: Phrase) -> str:
        verbs = [*self.auxiliaries, self.verb]
        lead = 1 if verbs[0] in AUXILIARIES and (self.auxiliaries or self.lemma == "be") else 0
        return spell(
            [
                *(part.tokens + words(",") for part in self.front),
                self.subject.tokens,
                words(" ".join(verbs[:lead])),
                *(part.tokens for part in self.middle),
                words(" ".join(verbs[lead:])),
                *(part.tokens for part in self.rest),
                *ending,
            ]
        )


class Reading(NamedTuple):
    """What one kind of alternative makes of a clause, and why."""

    text: str
    reason: str
