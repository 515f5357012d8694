"""The sentence takes an event for granted, and denies only something about it."""

import re
from dataclasses import replace

from negfocus.alternatives.clause import Clause, Reading
from negfocus.alternatives.phrases import (
    FINITE,
    PREPOSITIONS,
    WH_WORDS,
    Phrase,
    forms,
    has_tag,
    names_person,
    spell,
    uncapitalised,
    words,
)
from negfocus.alternatives.polarity import affirmed, needs_negation
from negfocus.alternatives.verbs import AUXILIARIES, inflect, lemma_of

_FACTIVE = re.compile(
    r"(?:know|reali[sz]e|notice|mention|disclose|reveal|regret|care|mind|forget|understand|matter|help|like"
    r"|tell (?!if)\w+|be (?:\w+ )?(?:aware|surprising|surprised|told|informed|surprise|secret|coincidence|accident))"
    r"(?: that)?$|(?!mean)\w+ (?:\w+ )?the fact that$"
)
_NOMINATIVES = {"him": "he", "her": "she", "them": "they", "us": "we", "me": "I"}
_ACCUSATIVES = {subject.lower(): other for other, subject in _NOMINATIVES.items()}
_ANSWERING = frozenset("say comment discuss elaborate confirm disclose reveal specify identify name".split())
_ASKED = "only what was asked goes unanswered"
_SINGULAR = {"are": "is", "were": "was"}
_ASKING = re.compile(
    r"(?:know|say|explain|specify|disclose|reveal|understand|remember|recall|determine|indicate|state|reali[sz]e|ask"
    r"|discuss|describe|announce|tell(?: \w+)?|figure out|find out|be (?:\w+ )?(?:clear|sure|certain|known))"
    r"(?: exactly)? (?:why|how|when|where)$"
)
_SOURCES = re.compile(r"(?:about(?! to)|due to|because of|from|(?:the|an?) (?:result|matter|question) of|by) ")
_MATTER = re.compile(
    r"(?:the|my|our|his|her|their|its) (?:\w+ )?"
    r"(?:problem|issue|point|goal|aim|reason|cause|purpose|question|target|motive|concern|intention|answer|focus)\b"
)
_REQUESTS = re.compile(r"\b(?:requests?|e-?mails?|questions|queries|messages?|[ei]nquir(?:y|ies)|letters?|calls?)\b")


def known(clause: Clause) -> Reading | None:
    """*did not know that the dam had failed*, *did not say why it failed*."""
    tokens = clause.following
    doubts = clause.subject.text in ("i", "we") and not clause.is_past  # "we don't know that it works"
    for start, token in enumerate(tokens[:8]):
        lead, event = f"{clause.lemma} {forms(tokens[:start])}".strip(), tokens[start:]
        asked = bool(_ASKING.match(lead))
        # The first two may belong to the negated verb.
        if any(later.form in ("until", "or", "nor", "either") for later in event) or needs_negation(event):
            continue
        factive = _FACTIVE.match(lead) and token.form != "that" and not doubts
        if (asked or factive) and _is_statement(event, asked=asked):
            return Reading(spell([event]), f"“{lead}” takes for granted what follows")
    return None


def regardless(clause: Clause) -> Reading | None:
    """*should not have sold*, *would not have won without her* and *did not stop him from running*: it happened."""
    tokens = clause.following
    if clause.modal in ("should", "need", "would") and clause.is_perfect and not needs_negation(tokens):
        imagined = [part for part in clause.modifiers if part.first in ("if", "had", "without", "otherwise")]
        for part in imagined:
            clause = clause.swap(part)
        if (imagined or clause.modal in ("should", "need")) and (kept := affirmed(clause)):
            return Reading(kept.recast("", "VBD").say(), f"“{clause.modal} not have” is said of what did happen")
    gerund = next((i for i, token in enumerate(tokens[:9]) if token.tag == "VBG"), None)
    if clause.lemma not in ("stop", "prevent", "keep", "deter") or gerund is None or clause.is_passive:
        return None
    if gerund == 0 and clause.lemma == "stop":
        going_on = replace(clause, lemma="keep").recast("", "VBD" if clause.is_past else "VBZ")
        plain = clause.modal in (None, "can", "could") and not clause.is_perfect and names_person(clause.subject.tokens)
        return Reading(going_on.say(), "what does not stop goes on") if plain else None
    if gerund < 2 or tokens[gerund - 1].form != "from" or clause.modal or not (clause.is_past or clause.is_perfect):
        return None
    doer = words(_NOMINATIVES[who]) if (who := forms(tokens[: gerund - 1])) in _NOMINATIVES else tokens[: gerund - 1]
    verb = words(inflect(lemma_of(tokens[gerund].form, bare=False), "VBD"))
    return Reading(spell([doer, verb, tokens[gerund + 1 :]]), "what was not stopped did happen")


def other_than(clause: Clause) -> Reading | None:
    """*was not caused by lightning*, *is not about money*, *the aim is not profit*: something else fills the place."""
    kept = affirmed(clause)
    if not kept or not kept.rest or clause.cue != "not" or clause.modal in ("can", "could"):
        return None
    if needs_negation(clause.following):
        return None
    part, reason = kept.rest[0], "the rest of the clause is taken for granted"
    source = _SOURCES.match(part.text) if clause.lemma in ("be", "come") or clause.is_passive else None
    if clause.lemma == "be" and _MATTER.fullmatch(part.text) and clause.subject.tokens[0].tag != "PRP":
        excluded = clause.subject.saying(words("something other than"), uncapitalised(clause.subject.tokens))
        return Reading(
            replace(kept, subject=part, verb=_SINGULAR.get(kept.verb, kept.verb), rest=(excluded,)).say(), reason
        )
    named = part.is_noun_phrase and part.tokens[-1].tag[0] == "N"
    if not source and not (clause.lemma == "be" and named and _MATTER.match(clause.subject.text)):
        return None
    size = len(source.group().split()) if source else 0
    filler = "someone" if part.first == "by" and names_person(part.tokens[size:]) else "something"
    other = part.saying(part.tokens[:size], words(f"{filler} other than"), part.tokens[size:])
    return Reading(kept.swap(part, other).say(), reason)


def asked(clause: Clause) -> Reading | None:
    """*did not respond to a request for comment*: there was a request."""
    tokens = clause.following
    was = words(clause.conjugate("be", "VBD"))
    if clause.lemma not in ("respond", "reply", "return") or clause.modal or not _REQUESTS.search(forms(tokens[:6])):
        return None
    topic = next((tokens[i:] for i, token in enumerate(tokens) if token.form in ("about", "regarding")), ())
    request = words("for comment") if "comment" in forms(tokens) else topic
    return Reading(spell([clause.subject.tokens, was, words("contacted"), request]), _ASKED)


def declined(clause: Clause) -> Reading | None:
    """*would not say how he died*, *could not be reached*: somebody asked, or tried to."""
    tokens = clause.following
    if has_tag(clause.subject.tokens, frozenset({"PUNCT"})) or "until" in forms(tokens):
        return None
    if clause.modal == "could" and clause.is_passive and clause.lemma in ("reach", "contact"):
        tried = words(f"An attempt was made to {clause.lemma}")
        whom = words(_ACCUSATIVES[who]) if (who := clause.subject.text) in _ACCUSATIVES else clause.subject.tokens
        return Reading(spell([tried, uncapitalised(whom), words("for comment" * ("comment" in forms(tokens)))]), _ASKED)
    if clause.auxiliaries != ("would",) or clause.lemma not in _ANSWERING or clause.subject.text in ("i", "we", "you"):
        return None
    question = tokens if tokens and tokens[0].form in WH_WORDS else words(f"to {clause.lemma}") + tokens
    if needs_negation(tokens) or (clause.lemma == "say" and question is not tokens):
        return None
    return Reading(spell([clause.subject.tokens, words(f"{clause.conjugate('be', 'VBD')} asked"), question]), _ASKED)


def _is_statement(event: Phrase, *, asked: bool) -> bool:
    """*the people who left* is none. Nor does *how they would pay* take for granted that they would."""
    verb = next((i for i, token in enumerate(event) if token.tag in FINITE), 0)
    opens = event[0].tag in ("DT", "PRP", "PRP$", "EX") or event[0].tag.startswith("NN")
    relative = any(
        token.tag[0] == "W" or token.tag in ("PRP", "PUNCT") or token.form == "that" for token in event[1:verb]
    )
    ends = event[-1].form not in AUXILIARIES and event[-1].tag not in PREPOSITIONS
    return bool(verb and opens and ends and not relative and (not asked or event[verb].tag == "VBD"))
