"""Denying a quality affirms its opposite. That only restates the denial, so any other right proposal beats it."""

from dataclasses import replace
from itertools import dropwhile

from negfocus.alternatives.clause import Clause, Reading
from negfocus.alternatives.lexicon import antonyms
from negfocus.alternatives.phrases import PREPOSITIONS, WH_WORDS, words
from negfocus.alternatives.polarity import is_hedge

_NO_SUBJECT = ("there", "all", "every", "everyone", "everything", "both", "how")
_WHILE = {"yet": "still", "immediately": "initially"}


def opposite(clause: Clause) -> Reading | None:
    if clause.cue in ("no longer", "never") or clause.modal in ("can", "could", "must", "need"):
        return None
    if clause.subject.first in _NO_SUBJECT:
        return None
    for part in tuple(clause.modifiers):
        if part.text in _WHILE:
            clause = clause.swap(part).with_adverb(_WHILE[part.text])
        elif part in clause.middle and not is_hedge(part):
            return None
    rest = list(dropwhile(is_hedge, clause.rest))
    tokens = tuple(token for part in rest for token in part.tokens)
    if clause.is_passive and not clause.is_perfect and "being" not in clause.auxiliaries:
        quality, after = clause.verb, tokens
    elif clause.lemma == "be" and tokens:
        quality, after = tokens[0].form, tokens[1:]
    else:
        return None
    other = antonyms().get(quality)
    governs = PREPOSITIONS if quality not in ("known", "sure", "true", "right") else ()  # "true to", "sure that"
    if not other or (after and after[0].tag not in governs and after[0].form not in WH_WORDS):
        return None
    if clause.subject.text == "it" and not after and any(token.tag[0] == "W" for token in clause.sequel):
        return None  # "It is not clear, however, who won"
    if clause.is_passive:
        clause = replace(clause, verb=other)
    else:
        clause = clause.swap(rest[0], rest[0].saying(words(other), rest[0].tokens[1:]))
    return Reading(clause.say(), f"“not {quality}” implies “{other}”")
