"""Negated verbs and their foci, read off spaCy's dependency tree."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

CUES = {"not", "n't", "n’t", "nt", "never", "nor", "neither"}
LIMITS = {"until", "till", "unless", "without"}
DEGREES = {"enough", "much", "well", "long", "often", "always", "far", "hard", "alone", "yet"}
SENTENCE_ADVERBS = {"really", "actually", "currently", "simply", "certainly", "probably", "definitely", "apparently"}
QUANTIFIERS = {"many", "most", "some", "all", "every", "several", "everyone", "everything"}
PRONOUNS = {"it", "this", "that", "them", "him", "her", "me", "us", "you"}
COMPLEMENTS = ("acomp", "attr", "dobj", "xcomp", "ccomp", "oprd", "agent", "dative", "prep")


class Found(NamedTuple):
    """Spans of characters."""

    cue: tuple[int, int]
    verb: tuple[int, int]
    focus: tuple[int, int]


def find_negations(sentence: Doc) -> list[Found]:
    found: dict[int, Found] = {}
    for cue in sentence:
        for verb in _negated_by(cue):
            focus = _focus(verb)
            span = _span(focus.left_edge, focus.right_edge) if focus is not None else _span(verb, verb)
            found.setdefault(verb.i, Found(_span(cue, cue), _span(verb, verb), span))
    return list(found.values())


def _negated_by(cue: Token) -> Iterator[Token]:
    following = cue.doc[min(cue.i + 1, len(cue.doc) - 1)]
    if (cue.lower_, following.lower_) == ("no", "longer"):
        verb = following.head
    elif cue.lower_ not in CUES or following.lower_ == "only":
        return
    elif cue.lower_ == "nor":
        verb = following
    else:
        verb = cue.head
    if verb.dep_ in ("aux", "auxpass"):
        verb = verb.head
    if verb.pos_ in ("VERB", "AUX"):
        yield verb
        # "did not call or write", but not "did not call and left".
        if any(child.lower_ == "or" for child in verb.rights):
            yield from (c for c in verb.rights if c.dep_ == "conj" and c.tag_ == verb.tag_ and not c.n_lefts)


def _focus(verb: Token) -> Token | None:
    """The head of the focus: a restricting modifier, a quantified subject, a complement, or else none for the verb."""
    children = list(verb.children)
    for child in children:
        if child.dep_ in ("prep", "advcl") and child.left_edge.lower_ in LIMITS:
            return child
    for child in children:
        manner = child.lower_.endswith("ly") and child.lower_ not in SENTENCE_ADVERBS and child.i >= verb.i - 1
        if child.dep_ == "advmod" and (manner or child.lower_ in DEGREES):
            return child
    subject = next((child for child in children if child.dep_ in ("nsubj", "nsubjpass")), None)
    if subject is not None and subject.left_edge.lower_ in QUANTIFIERS:
        return subject
    for relation in COMPLEMENTS:
        for child in verb.rights:
            if child.dep_ == relation and (child.lower_ not in PRONOUNS or child.n_rights):
                return child
    return None


def _span(first: Token, last: Token) -> tuple[int, int]:
    return first.idx, last.idx + len(last)
