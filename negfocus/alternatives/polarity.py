"""Words whose sense or presence depends on the negation."""

import re
from dataclasses import replace

from negfocus.alternatives.clause import Clause, NoAlternative, Part
from negfocus.alternatives.phrases import Phrase, uncapitalised, words

_NEGATIVES = frozenset("not never no nor neither nothing nobody none nowhere hardly scarcely barely".split())
# These stress or link the denial, and would stress or link the wrong thing without it.
_EMPHASIS = frozenset(
    """also,just,simply,really,actually,even,ever,at all,either,whatsoever,certainly,definitely,absolutely,exactly,
    of course,in fact,indeed,however,therefore,thus,then,though,unfortunately,sadly,obviously,anyway,frankly,so,
    in the least,one bit,in any way,honestly,at least,too,clearly,all,nevertheless,truly""".replace("\n    ", "").split(
        ","
    )
)
_ADDITIVE = frozenset({"only", "just", "merely", "simply", "solely"})
_CONDITIONS = frozenset({"if", "unless", "when", "without", "until", "once", "whenever"})
_HEDGES = frozenset(
    """probably apparently reportedly allegedly perhaps maybe likely usually normally generally typically currently
    technically presumably supposedly""".split()
)
_REASONS = frozenset("because although though while whereas despite given unlike as since due even like so".split())
_POSITIVE = {"any": "some", "anything": "something", "anyone": "someone", "anybody": "somebody"}
_POSITIVE |= {"anywhere": "somewhere"}
_NEEDS_NEGATION = re.compile(r"\b(?:ever|yet|either|much|at all|anymore|a single|whatsoever|even|or|such|any \w+er)\b")
_IDIOM = re.compile(
    r"(?:help|stand|bear|wait|mind|budge|bother|overstate|overestimate|underestimate|resist|blame|fathom)\b"
    r"|(?:care less|agree more|believe (?:it|how|what|my|his|her|their)|get enough|have (?:a clue|it)|be (?:more|\w+er$))"
    r"|(?:lift a finger|give a (?:damn|hoot)|sleep a wink|hold (?:\w+ breath|a candle)|thank .* enough)"
)


def is_negative(phrase: Phrase) -> bool:
    return any(token.form in _NEGATIVES for token in phrase)


def needs_negation(phrase: Phrase) -> bool:
    return any(token.form in _POSITIVE for token in phrase)


def is_hedge(part: Part) -> bool:
    """Whether a modifier qualifies the denial as a whole, and so can qualify the alternative."""
    return part.text in _HEDGES or not part.denied


def without_asides(clause: Clause) -> Clause:
    """The clause without what comments on the denial. Times, places and conditions stay, as they limit the claim."""
    for part in tuple(clause.modifiers):
        if part.text in _ADDITIVE and part.denied and part not in clause.rest[1:]:
            raise NoAlternative(f"“not {part.text}” adds to the clause instead of denying it")
        if _is_aside(part, clause):
            clause = clause.swap(part)
    if any(is_negative(part.tokens) for part in clause.parts):
        raise NoAlternative("the clause has a second negation")
    if clause.cue != "no longer" and _IDIOM.match(" ".join([clause.lemma, *(part.text for part in clause.rest)])):
        if clause.lemma != "help" or clause.modal in ("can", "could"):
            raise NoAlternative("the negation is part of an idiom")
    if clause.front:
        first, *others = clause.front
        front = (first, *(part.saying(uncapitalised(part.tokens)) for part in others))
        return replace(clause, front=front)
    return clause


def affirmed(clause: Clause) -> Clause | None:
    """The clause with *some* for *any*, or None if a word in it cannot do without the negation."""
    for part in (*clause.middle, *clause.rest):
        if _NEEDS_NEGATION.search(part.text) or part.text == "necessarily":
            return None
        if part.text == "still":
            clause = clause.swap(part)
        elif needs_negation(part.tokens):
            tokens = (words(_POSITIVE[token.form]) if token.form in _POSITIVE else (token,) for token in part.tokens)
            clause = clause.swap(part, part.saying(*tokens))
    return clause


def _is_aside(part: Part, clause: Clause) -> bool:
    if part.text in _EMPHASIS:
        return True
    if part.first in _CONDITIONS or part.text in _HEDGES or (part.text in ("yet", "still") and part not in clause.front):
        return False
    if part.label in ("ARGM-DIS", "ARGM-CAU"):
        return True
    if part in clause.front:
        return part.label not in ("ARGM-TMP", "ARGM-LOC") and part.first not in ("for", "in", "under", "according")
    loose = part.first in _REASONS or part.tokens[0].tag == "VBG"
    return part.label == "ARGM-ADV" and loose and not part.focus and part.first != "like"
