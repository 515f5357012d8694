"""The event holds of something other than the focus, and the sentence does not say of what."""

from dataclasses import replace
from itertools import pairwise

from negfocus.alternatives.clause import Clause, NoAlternative, Part, Reading
from negfocus.alternatives.lexicon import people
from negfocus.alternatives.phrases import FINITE, WH_WORDS, has_tag, head_noun, trimmed, uncapitalised, words
from negfocus.alternatives.polarity import affirmed, is_hedge, needs_negation
from negfocus.alternatives.verbs import inflect

# Verbs that pick among things, so that to deny one is to imply another. "She did not leak the letter" does not imply
# that she leaked something, and "they have something" tells a reader nothing.
_TELLING = frozenset("say specify disclose reveal explain indicate state mention confirm report announce".split())
_PICKING = _TELLING | frozenset(
    """provide offer cover include contain support address discuss list publish release show cite describe use
    recognise recognize sell produce carry answer own speak teach serve fund wear follow measure study examine
    test check stock supply target choose select pick eat drink read write record collect track represent play
    require involve share grow export import publicise publicize detail identify name consider cook print""".split()
)
_PREPOSITIONAL = {
    "to": "apply belong refer lend sell talk speak extend cater relate appeal",
    "on": "focus depend rely concentrate report base work",
    "for": "look ask call aim design intend mean search work speak",
    "at": "look aim direct",
    "with": "deal work",
    "about": "talk speak write ask think",
    "by": """own cause cover run fund control motivate write make build design produce grow order commit kill plant
        fire send invent found finance organise organize lead paint create choose""",
    "from": "come originate",
}
_PLACED = frozenset("live work originate locate base bear".split())
_OF_PEOPLE = frozenset("speak work belong own run write name identify represent".split())
_SINGULAR = {"are": "is", "am": "is", "were": "was", "have": "has"}
_REASON = "the rest of the clause is taken to hold of something other than the focus"


def left_open(clause: Clause) -> Reading:
    """The last resort, so it raises `NoAlternative` with a reason where other kinds would pass."""
    focus = clause.focus
    if focus is None:
        raise NoAlternative("the event itself is denied")
    if clause.modal not in (None, "will", "would", "can", "could"):
        raise NoAlternative(f"“{clause.modal} not” does not imply that anything else happens")
    if any(needs_negation(part.tokens) for part in clause.rest) or clause.cue == "no longer":
        raise NoAlternative("the denial leaves no exception")
    filler = _other_subject(clause) if focus is clause.subject else _other_object(focus, clause)
    if filler is None or not all(map(is_hedge, clause.middle)):
        raise NoAlternative("only an empty template is left")
    gap = focus.saying(words(filler))
    kept = affirmed(_singular(replace(clause, subject=gap)) if focus is clause.subject else clause.swap(focus, gap))
    if kept is None:
        raise NoAlternative("the denial leaves no exception")
    excluded = uncapitalised(trimmed(focus.tokens)) if focus is clause.subject else focus.tokens
    return Reading(kept.say(words(", but not"), excluded), _REASON)


def _other_subject(clause: Clause) -> str | None:
    subject = clause.subject
    informative = clause.lemma not in ("be", "have", "do") and any(part.is_argument for part in clause.rest)
    if (
        not informative
        or not subject.is_noun_phrase
        or subject.tokens[0].tag in ("CD", "PRP")
        or len(subject.tokens) > 10
    ):
        return None
    return "someone" if _is_person(subject, named=True) else None


def _other_object(focus: Part, clause: Clause) -> str | None:
    """What stands for the focus, or None if the sentence would say nothing, say too much or not parse."""
    if not clause.rest or focus is not clause.rest[0] or len(focus.tokens) > 25:
        return None
    if any(part.is_argument or not part.label for part in clause.rest[1:]):
        return None
    if focus.first in WH_WORDS:
        return "something" if clause.lemma in _TELLING and not clause.is_passive else None
    skip = focus.first in _PREPOSITIONAL or focus.first == "in"
    noun = focus.saying(focus.tokens[skip:])
    if not noun.tokens or not noun.is_noun_phrase or has_tag(noun.tokens[:6], FINITE | {"VB"}):
        return None
    if noun.first in ("some", "most", "every", "all", "more", "both"):
        return None
    if clause.lemma in _PLACED and focus.first in ("in", "at") and focus.label == "ARGM-LOC":
        return "somewhere"
    addressed = focus.first == "to" and clause.lemma in ("lend", "sell", "talk", "speak")
    filler = "someone" if addressed or _is_person(noun, named=clause.lemma in _OF_PEOPLE) else "something"
    if skip:
        return f"{focus.first} {filler}" if clause.lemma in _PREPOSITIONAL.get(focus.first, "").split() else None
    two_objects = any(a.tag[:2] in ("NN", "PR") and b.tag in ("DT", "PDT") for a, b in pairwise(noun.tokens))
    whole = focus.is_argument and len(noun.tokens) > (noun.tokens[0].tag in ("PRP", "DT")) and not two_objects
    return filler if whole and clause.lemma in _PICKING and not clause.is_passive else None


def _is_person(part: Part, *, named: bool) -> bool:
    """`named` says that a name in this place is a person's or a body's."""
    head = head_noun(part.tokens)
    if head is None:
        return False
    return (
        head.form in people()
        or (named and head.tag.startswith("NNP"))
        or head.form in ("me", "him", "her", "us", "you")
    )


def _singular(clause: Clause) -> Clause:
    """*Someone* takes a singular verb."""
    if clause.auxiliaries:
        return replace(clause, auxiliaries=(_SINGULAR.get(clause.finite, clause.finite), *clause.auxiliaries[1:]))
    return replace(clause, verb=inflect(clause.lemma, "VBZ")) if clause.form == "VBP" else clause
