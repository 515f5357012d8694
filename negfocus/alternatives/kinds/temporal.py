"""What is denied of one time holds of another."""

import re
from dataclasses import replace
from itertools import takewhile

from negfocus.alternatives.clause import Clause, Part, Reading
from negfocus.alternatives.phrases import forms, spell, uncapitalised, words
from negfocus.alternatives.polarity import affirmed, is_hedge

YET = frozenset({"yet", "just yet", "as yet", "as of yet", "so far", "to date", "till date", "thus far"})
_ENDED = frozenset({"anymore", "any more", "any longer"})
# How a time begins that says when the denial starts to hold.
_ONSETS = ("from", "as", "after", "since", "starting", "beginning", "now", "today", "next", "this", "by", "when")
_NOT_A_HABIT = re.compile(r"(?:want|need|continue|remain|exist|be alive|be with us)\b")  # "used to" ill fits these
_MONTHS = "january|february|march|april|may|june|july|august|september|october|november|december"
_DATES = {
    "in": re.compile(rf"(?:(?:early|late) )?(?:(?:{_MONTHS})(?: \d{{4}})?|\d{{4}}|the \d{{4}}s)$"),
    "on": re.compile(rf"(?:\w+day|(?:{_MONTHS}) \d\d?(?: , \d{{4}})?|\d\d? (?:{_MONTHS})(?: \d{{4}})?)(?<!yesterday)$"),
    "": re.compile(r"(?:last \w+|yesterday)$"),
}
_PERIOD = re.compile(
    r"(?:in|for) (?:(?:over|more than|almost|nearly|about) )?"
    r"(?!recent|the )(?:[\w-]+ )?(?:day|week|month|year|decade)s?$"
)
RECURRING_TIME = re.compile(
    r"(?:on|at|in|during|over|outside) (?:the |public |bank |school )?"
    r"(?:\w*days|\w+ hours|night|weekends?|daytime|morning|evening|spring|summer|autumn|winter)$"
    r"|(?:after|before) (?:dark|dawn|dusk|sunset|sunrise|noon|midday|midnight|[\d:.]+ ?[ap]\.?m\.?)$"
)
_FREQUENCY = re.compile(
    r"(?:every|each|all|once|twice|\w+ times|\w+ (?:hours|days) a) .+|on an? \w+day$|(?:a)?round the clock$"
    r"|(?:dai|night|week|month|year|hour|annual|regular)ly$|overnight$|on time$|(?:early|late)$"
)


def ended(clause: Clause) -> Reading | None:
    """*no longer*, *any more*, *again* and *since* take for granted that it once was so."""
    if clause.cue == "no longer":
        return _used_to(clause, "no longer")
    for part in clause.modifiers:
        rest = clause.swap(part)
        if part.text in _ENDED:
            return _used_to(rest, f"not … {part.text}")
        if part.text in ("again", "ever again") and part.denied and clause.modal in (None, "will", "would"):
            return _before(rest)
        if clause.is_perfect and not clause.modal and (part.first == "since" or _PERIOD.match(part.text)):
            return _last(rest, part)
    return None


def pending(clause: Clause) -> Reading | None:
    """*not yet* leaves the event to come."""
    marks = [part for part in clause.modifiers if part.text in YET or (part.text == "still" and clause.is_perfect)]
    if not marks or clause.modal or clause.cue != "not" or clause.lemma in ("need", "want", "seem", "think"):
        return None
    for mark in marks:
        clause = clause.swap(mark)
    if clause.subject.text == "there" or clause.lemma in ("be", "have", "know", "exist", "go") or clause.form == "VBG":
        return None
    have = clause.conjugate("have", "VBD" if clause.is_past else "VBZ")
    front = tuple(part for part in clause.front if part.first not in ("until", "before"))
    text = _infinitive_after(f"{have} yet to", replace(clause, front=front)).say()
    return Reading(text, f"“{marks[0].text}” leaves the event still to come")


def _infinitive_after(lead: str, clause: Clause) -> Clause:
    """Adverbs stay with the verb, as in *has yet to formally vote*. Hedges speak of the whole clause."""
    adverbs = " ".join(part.text for part in clause.middle if not is_hedge(part))
    return replace(clause, middle=tuple(filter(is_hedge, clause.middle))).recast(lead, "VB", adverbs)


def _settings(clause: Clause) -> list[Part]:
    """The times and conditions of the denial, which are not those of the earlier state. A recurring time is of both."""
    return [
        part
        for part in clause.modifiers
        if (part.label == "ARGM-TMP" or part in clause.front or part.first in ("if", "when"))
        and (part in clause.front or not (RECURRING_TIME.match(part.text) or _FREQUENCY.match(part.text)))
    ]


def _timeless(clause: Clause) -> Clause | None:
    settings = _settings(clause)
    if any(part.label == "ARGM-TMP" and part is clause.focus and part.first not in _ONSETS for part in settings):
        return None  # without the time that is denied, next to nothing is left
    for part in settings:
        clause = clause.swap(part)
    return None if clause.lemma in ("be", "do") and not clause.rest else affirmed(clause)


def _used_to(clause: Clause, marker: str) -> Reading | None:
    kept = _timeless(clause)
    if kept is None or clause.is_perfect or _NOT_A_HABIT.match(f"{clause.lemma} {forms(clause.following)}"):
        return None
    if clause.modal in ("can", "could") and not clause.is_passive:
        kept = _infinitive_after("used to be able to", kept)
    elif clause.modal == "will" and clause.cue == "no longer" and not any(p.first == "if" for p in clause.modifiers):
        kept = kept.recast(clause.conjugate("have", "VBZ"), "VBN")
        subject = kept.subject.saying(uncapitalised(kept.subject.tokens))
        kept = replace(kept, front=(Part("ARGM-TMP", words("until now")),), subject=subject)
    elif clause.modal in (None, "would"):
        kept = kept.recast("used to", "VB")
    else:
        return None
    return Reading(kept.say(), f"“{marker}” takes for granted that it once was so")


def _before(clause: Clause) -> Reading | None:
    kept = _timeless(clause)
    if kept is None or clause.lemma in ("want", "let", "allow") or any(part.first == "to" for part in clause.rest):
        return None
    have = clause.conjugate("have", "VBD" if clause.is_past or clause.modal == "would" else "VBZ")
    return Reading(kept.recast(have, "VBN").say(words("before")), "“again” takes for granted an earlier time")


def _last(clause: Clause, time: Part) -> Reading | None:
    if _settings(clause):  # "At home, it has not won since May" leaves later wins elsewhere
        return None
    kept = _timeless(clause)
    if kept is None or clause.cue != "not" or kept.middle or any("some" in part.text for part in kept.rest):
        return None
    point = time.saying(time.tokens[1:])
    if time.first != "since":
        ending = point.tokens + words("earlier" if clause.is_past else "ago")
    else:
        preposition = next((word for word, date in _DATES.items() if date.match(point.text)), None)
        if preposition is None:
            return None
        ending = words(preposition) + point.tokens
    if kept.lemma in ("change", "be", "have", "stop"):
        return None
    return Reading(kept.recast("", "VBD").with_adverb("last").say(ending), f"“{time.text}” dates the last time")


def preceded(clause: Clause) -> Reading | None:
    """*It is not the first time that the river has flooded*."""
    tokens = clause.following
    if clause.lemma != "be" or clause.modal or forms(tokens[:2]) != "the first" or len(tokens) < 4:
        return None
    reason = "“not the first” takes for granted an earlier one"
    if tokens[2].form != "time":
        return None
    event = tokens[4:] if tokens[3].form == "that" else tokens[3:]
    event = tuple(takewhile(lambda token: token.form not in (",", "--"), event))
    if not any(token.form in ("has", "have", "had") for token in event[1:]) or event[0].tag == "IN":
        return None
    return Reading(spell([event, words("before")]), reason)
