"""Words whose sense or presence depends on the negation."""

import re
from dataclasses import replace
from itertools import takewhile

from negfocus.alternatives.clause import Clause, NoAlternative, Part
from negfocus.alternatives.phrases import Phrase, uncapitalised, words

ADDITIVE = frozenset({"only", "just", "merely", "simply", "solely"})
_NEGATIVES = frozenset("not never no nor neither nothing nobody none nowhere hardly scarcely barely".split())
# These stress or link the denial, and would stress or link the wrong thing without it.
_EMPHASIS = frozenset(
    """also just simply really actually even ever either whatsoever certainly definitely absolutely exactly indeed
    however therefore thus then though unfortunately sadly obviously anyway frankly honestly too clearly
    nevertheless truly""".split()
) | {"at all", "of course", "in fact", "in the least", "one bit", "in any way", "at least", "for one"}
_CONDITIONS = frozenset({"if", "unless", "when", "without", "until", "once", "whenever"})
_HEDGES = frozenset(
    """probably apparently reportedly allegedly perhaps maybe likely usually normally generally typically currently
    technically presumably supposedly""".split()
)
_REASONS = frozenset("because although though while whereas despite given unlike as since due even so".split())
_POSITIVE = {"any": "some"} | {f"any{rest}": f"some{rest}" for rest in ("thing", "one", "body", "where")}
_NEEDS_NEGATION = re.compile(r"\b(?:ever|yet|either|much|at all|anymore|a single|whatsoever|even|or|such|any \w+er)\b")
_IDIOM = re.compile(
    r"(?:mind|budge|bother|overstate|overestimate|underestimate|lift a finger|give a (?:damn|hoot)|sleep a wink)\b"
    r"|hold \w+ breath|have a clue"
)
_IDIOM_AFTER_CAN = re.compile(
    r"(?:help|stand|bear|wait$|wait (?:to|for)|blame|care less|agree more|get enough|take .* lightly)\b"
    r"|.*\b(?:an? (?:more|better)|enough$)"
)


def is_negative(phrase: Phrase) -> bool:
    """A negative in a clause further down, as in *little that we did not know*, is that clause's own."""
    own = takewhile(lambda token: token.tag[0] != "W" and token.form not in ("that", "because", "until"), phrase)
    return any(token.form in _NEGATIVES for token in own)


def needs_negation(phrase: Phrase) -> bool:
    return any(token.form in _POSITIVE for token in phrase)


def is_hedge(part: Part) -> bool:
    """Whether a modifier qualifies the denial as a whole, and so can qualify the alternative."""
    return part.text in _HEDGES or not part.denied


def without_asides(clause: Clause) -> Clause:
    """The clause without what comments on the denial. Times, places and conditions stay, as they limit the claim."""
    for part in tuple(clause.modifiers):
        if part.text in ADDITIVE and part.denied and part not in clause.rest[1:]:
            raise NoAlternative(f"“not {part.text}” adds to the clause instead of denying it")
        if _is_aside(part, clause):
            clause = clause.swap(part)
        elif part in clause.middle and len(part.tokens) > 2 and not part.denied:
            raise NoAlternative("a long phrase parts the subject from its verb")
    if any(is_negative(part.tokens) for part in clause.parts):
        raise NoAlternative("the clause has a second negation")
    predicate = " ".join([clause.lemma, *(part.text for part in clause.rest)])
    if _IDIOM.match(predicate) or (clause.modal in ("can", "could") and _IDIOM_AFTER_CAN.match(predicate)):
        raise NoAlternative("the negation is part of an idiom")
    later = (part.saying(uncapitalised(part.tokens)) for part in clause.front[1:])
    return replace(clause, front=(*clause.front[:1], *later))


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
    fronted = part in clause.front
    if part.text in _EMPHASIS or (part.text == "so" and part not in clause.rest):
        return True
    if (
        (part.first in _CONDITIONS and len(part.tokens) > 1)
        or part.text in _HEDGES
        or (part.text in ("yet", "still") and not fronted)
    ):
        return False
    if part.label in ("ARGM-DIS", "ARGM-CAU"):
        return True
    if fronted:
        sets_scene = part.label in ("ARGM-TMP", "ARGM-LOC") or part.first in ("for", "in", "under", "according")
        return not sets_scene or part.tokens[0].tag == "PRP" or part.text in ("yet", "when")
    return part.label == "ARGM-ADV" and (part.first in _REASONS or part.tokens[0].tag == "VBG") and not part.focus
