"""The event holds, and a modifier says where it stops holding."""

from negfocus.alternatives.clause import Clause, Part, Reading
from negfocus.alternatives.kinds.temporal import YET
from negfocus.alternatives.phrases import FINITE, PREPOSITIONS, Phrase, has_tag, spell, trimmed, uncapitalised, words
from negfocus.alternatives.polarity import affirmed, needs_negation
from negfocus.alternatives.wrongs import STANDARD

_MARKS = frozenset({"PUNCT"})
_OF_A_NOUN = ("for", "that", "of")
_SCALAR = ("immediately", "always", "much", "again", "fully", "necessarily", "anymore")  # other templates read these
_EXCEPTIONS = ("unless", "without", "except", "until", "till")
_LIMITING = ("ARGM-MNR", "ARGM-TMP", "ARGM-LOC", "ARGM-EXT", "ARGM-PRP", "ARGM-CAU", "ARGM-COM")


def exception(clause: Clause) -> Reading | None:
    """*unless*, *without*, *except* and *until* name the exception outright, whichever role is the focus."""
    for part in (part for part in (*clause.rest, *clause.front) if part.text not in (*YET, "until now")):
        for i, token in enumerate(part.tokens[:-1]):
            if token.form in _EXCEPTIONS and (i == 0 or _is_flat(part, i)):
                head = [part.saying(part.tokens[:i])] if i else []
                return _excepting(clause.swap(part, *head), part.saying(uncapitalised(part.tokens[i:])))
    afterthought = trimmed(clause.sequel)  # set off by a comma, it is often in no role
    if afterthought[1:] and afterthought[0].form in ("unless", "except") and not has_tag(afterthought, _MARKS):
        return _excepting(clause, Part("", afterthought))
    return None


def only(clause: Clause) -> Reading | None:
    """*will not talk until they pay* promises no talks: it says that they will talk only once that has happened."""
    if clause.lemma == "be" and clause.subject.text == "it":  # "it was not until May that"
        return None
    for part in clause.rest:
        after = part.tokens[1 + part.text.startswith("until after") :]
        is_clause = has_tag(after[:6], FINITE) and not has_tag(after[:6], _MARKS | {"WRB", "WDT", "IN"})
        if part.first in ("until", "till") and is_clause and (kept := _remainder(clause.swap(part))):
            return Reading(kept.say(words("only after" if clause.is_past else "only once"), after), _when(part.first))
    return None


def fell_short(clause: Clause) -> Reading | None:
    """*were not applied evenly*: a standard is missed."""
    limit = next((part for part in clause.modifiers if part.denied and STANDARD.match(part.text)), None)
    # In "is not doing well" or "does not break easily", the verb means nothing without its adverb.
    bound = limit and {"well", "easily", "far"} & set(limit.text.split()) and not clause.is_passive
    return None if bound and not any(part.is_noun_phrase for part in clause.rest) else _limited(clause, limit)


def restricted(clause: Clause) -> Reading | None:
    """*never bid impulsively*: the focus is some other modifier."""
    focus = clause.focus
    other = focus and focus.denied and focus.label in _LIMITING and not STANDARD.match(focus.text)
    return _limited(clause, focus) if other else None


def _limited(clause: Clause, limit: Part | None) -> Reading | None:
    if limit is None or needs_negation(limit.tokens) or limit.text in (*YET, *_SCALAR):
        return None
    if limit.label == "ARGM-TMP" and not STANDARD.match(limit.text) and limit.first != "before":
        return None  # "did not come on Monday" says nothing of another day
    if any(part.denied and part is not limit for part in clause.middle) or limit.first in _EXCEPTIONS:
        return None
    if clause.cue == "no longer" or (clause.modal and limit.label == "ARGM-PRP"):
        return None
    kept = _remainder(clause.swap(limit))
    but = words(", but never" if clause.cue == "never" else ", but not")
    reason = f"“{limit.text}” only limits the event, so the event stands"
    return Reading(kept.say(but, limit.tokens), reason) if kept else None


def _is_flat(part: Part, stop: int) -> bool:
    """Whether a role's first words hold no verb to which the exception could belong."""
    return not any(token.tag.startswith("V") or token.tag in ("MD", "PUNCT") for token in part.tokens[:stop])


def _remainder(clause: Clause) -> Clause | None:
    if clause.lemma == "be" and not clause.rest:
        return None
    return None if clause.rest and clause.rest[-1].tokens[-1].tag in PREPOSITIONS else affirmed(clause)


def _excepting(clause: Clause, part: Part) -> Reading | None:
    word, after = part.first, part.tokens[1:]
    kept = _remainder(clause)
    if clause.lemma in ("think", "believe"):  # the exception belongs to what is thought
        return None
    if kept is None:
        if clause.lemma == "be" and not clause.rest and word == "without" and not needs_negation(after):
            return Reading(clause.with_verb("come").say(words("with"), after), "“not without” is a double negative")
        return None
    if word in ("until", "till"):
        if clause.subject.text == "it" and clause.lemma == "be" and has_tag(kept.rest[0].tokens, FINITE):
            event = kept.following[kept.rest[0].first == "that" :]
            return Reading(spell([event, words(", but not"), part.tokens]), _when(word)) if event[1:] else None
        return Reading(kept.say(words(", but not"), part.tokens), _when(word))
    if clause.modal in ("must", "need", "shall") or (clause.modal and clause.is_perfect):
        return None
    if word == "except":
        return _only(kept, after)
    reason = f"“not … {word}” names what the event needs"
    if word == "unless":
        return Reading(kept.say(words("only if"), after), reason)
    if any(token.form.endswith("ing") for token in after[:4]) or needs_negation(after):
        return Reading(kept.say(words(", but not"), part.tokens), reason)
    return Reading(kept.say(words("only with"), after), reason) if clause.lemma not in ("do", "live") else None


def _only(kept: Clause, after: Phrase) -> Reading | None:
    """A setting only. In "anyone except the mayor" or "except for the mayor", the exception is to a noun."""
    sets_scene = after[0].form in ("when", "where", "if") or (after[0].tag == "IN" and after[0].form not in _OF_A_NOUN)
    if not sets_scene or any(token.form.startswith("some") for part in kept.rest for token in part.tokens):
        return None
    return Reading(kept.say(words("only"), after), "“not … except” names the only case in which the event happens")


def _when(word: str) -> str:
    return f"“not … {word}” says when the event does happen"
