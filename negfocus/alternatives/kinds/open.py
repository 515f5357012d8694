"""The event holds of something other than the focus, and the sentence does not say of what."""

from dataclasses import replace

from negfocus.alternatives.clause import Clause, NoAlternative, Part, Reading
from negfocus.alternatives.lexicon import people
from negfocus.alternatives.phrases import FINITE, PREPOSITIONS, WH_WORDS, has_tag, head_noun, uncapitalised, words
from negfocus.alternatives.polarity import affirmed, is_hedge, needs_negation
from negfocus.alternatives.verbs import inflect

# "They have something" and "it seems something" tell a reader nothing.
_EMPTY = frozenset(
    """be have do get make take go come seem appear look feel sound become mean think believe let give put keep
    matter happen exist care try dare bother manage intend tend stop last remain stay""".split()
)
_TELLING = frozenset(
    "say specify disclose reveal explain indicate state mention confirm report know understand".split()
)
_OF_PEOPLE = frozenset(
    "meet hire marry arrest invite tell ask contact consult interview elect nominate endorse".split()
)
_PLACES = frozenset("live work go come travel appear occur stay grow land".split())
_REASON = "the rest of the clause is taken to hold of something other than the focus"


def left_open(clause: Clause) -> Reading:
    """The last resort, so it raises `NoAlternative` with a reason where other kinds would pass."""
    focus = clause.focus
    if focus is None:
        raise NoAlternative("the event itself is denied")
    if clause.modal not in (None, "will", "would", "can", "could"):
        raise NoAlternative(f"“{clause.modal} not” does not imply that anything else happens")
    if needs_negation(focus.tokens) or clause.cue == "no longer":
        raise NoAlternative("the denial leaves no exception")
    filler = _filler(focus, clause)
    if filler is None or not all(map(is_hedge, clause.middle)):
        raise NoAlternative("only an empty template is left")
    gap = focus.saying(words(filler))
    kept = affirmed(replace(clause, subject=gap) if focus is clause.subject else clause.swap(focus, gap))
    if kept is None or any(needs_negation(part.tokens) for part in clause.rest):
        raise NoAlternative("the denial leaves no exception")
    if focus is clause.subject:
        return Reading(_singular(kept).say(words(", but not"), uncapitalised(focus.tokens)), _REASON)
    return Reading(kept.say(words(", but not"), focus.tokens), _REASON)


def _filler(focus: Part, clause: Clause) -> str | None:
    """What stands for the focus, or None if the sentence would say nothing or would not parse."""
    first = focus.tokens[0]
    if focus is clause.subject:
        informative = clause.lemma not in _EMPTY and not clause.is_passive and bool(clause.rest)
        return _indefinite(focus, clause) if informative and focus.is_noun_phrase and first.tag != "CD" else None
    if focus not in clause.rest or any(part.is_argument for part in clause.rest[clause.rest.index(focus) + 1 :]):
        return None
    if clause.lemma in _PLACES and first.form in ("in", "to", "at", "on") and clause.form != "VBG":
        place = focus.label in ("ARGM-LOC", "ARG4") and focus is clause.rest[0]
        return "somewhere" if place else None
    if clause.lemma in _EMPTY or not focus.is_argument or len(focus.tokens) > 20:
        return None
    if first.form in WH_WORDS or (first.form == "that" and has_tag(focus.tokens, FINITE)):
        return "something" if clause.lemma in _TELLING and not clause.is_passive and focus is clause.rest[0] else None
    if first.tag in PREPOSITIONS:
        noun = focus.saying(focus.tokens[1:])
        if noun.tokens and noun.is_noun_phrase and first.form not in ("as", "like", "that", "because"):
            return f"{first.form} {_indefinite(noun, clause)}"
        return None
    clausal = has_tag(focus.tokens[:6], FINITE | {"VB"})
    if not focus.is_noun_phrase or clausal or first.tag == "PRP" or clause.is_passive:
        return None
    return _indefinite(focus, clause)


def _indefinite(part: Part, clause: Clause) -> str:
    head = head_noun(part.tokens)
    if head is None:
        return "something"
    named = head.tag.startswith("NNP") and (part is clause.subject or clause.lemma in _OF_PEOPLE)
    return "someone" if named or head.form in people() or (head.tag == "PRP" and head.form != "it") else "something"


def _singular(clause: Clause) -> Clause:
    """*Someone* takes a singular verb."""
    singular = {"are": "is", "am": "is", "were": "was", "have": "has"}
    if clause.auxiliaries:
        return replace(clause, auxiliaries=(singular.get(clause.finite, clause.finite), *clause.auxiliaries[1:]))
    return replace(clause, verb=inflect(clause.lemma, "VBZ")) if clause.form == "VBP" else clause
