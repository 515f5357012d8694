"""The sentence itself says what holds instead."""

from dataclasses import replace
from itertools import takewhile

from negfocus.alternatives.clause import Clause, Part, Reading
from negfocus.alternatives.phrases import FINITE, PREPOSITIONS, Phrase, forms, has_tag, spell, trimmed
from negfocus.alternatives.polarity import affirmed, is_hedge, is_negative
from negfocus.alternatives.verbs import AUXILIARIES, lemma_of

_MARKERS = ("instead", "rather")
_JOINTS = (",", ";", ":", "--", "-")
_PRONOUNS = ("it", "they", "he", "she")
_SAYING = frozenset("said says added adds told wrote explained explains according".split())
_OPENERS = frozenset("which but so with because as where although while and according".split())
_PLACEHOLDERS = ("today", "tomorrow", "now", "here", "there")  # adverbs that can be subjects
_CONTRACTED = {"'s": "is", "'re": "are", "'m": "am", "'ve": "have", "'ll": "will"}


def contrast(clause: Clause) -> Reading | None:
    clause = _past_comment(_cut_at_but(clause))
    link = 0
    while link < len(clause.sequel) and clause.sequel[link].form in (*_JOINTS, *_MARKERS, "but", "and"):
        link += 1
    linked = {token.form for token in clause.sequel[:link]}
    other = _to_clause_end(clause.sequel[link:])
    if not other or not link or is_negative(other) or other[0].form in ("of", "than"):
        return None
    marked = bool(linked & set(_MARKERS)) or any(token.form == "instead" for token in (*other[:3], other[-1]))
    other = trimmed(tuple(token for token in other if token.form != "instead" or "instead of" in forms(other)))
    if not other or ("and" in linked and not marked):
        return None
    text = _restated(clause, other, marked, "but" in linked)
    if not text and (marked or "but" in linked):
        text = _other_verb(clause, other, marked) or _other_phrase(clause, other)
    return Reading(text, "the sentence goes on to say what holds instead") if text else None


def _cut_at_but(clause: Clause) -> Clause:
    """A role may run on through *but*."""
    for n, part in enumerate(clause.rest):
        for i, token in enumerate(part.tokens):
            if token.form == "but" and trimmed(part.tokens[:i]) and not has_tag(part.tokens[:i], FINITE):
                later = tuple(token for after in clause.rest[n + 1 :] for token in after.tokens)
                rest = (*clause.rest[:n], part.saying(trimmed(part.tokens[:i])))
                return replace(clause, rest=rest, sequel=part.tokens[i:] + later + clause.sequel)
    return clause


def _past_comment(clause: Clause) -> Clause:
    """*not in May, as was planned, but in June*: the comment is on what is denied."""
    said = [token.form for token in clause.sequel]
    if said[:2] == [",", "as"] and "," in said[2:] and said[(end := said.index(",", 2)) + 1 : end + 2] == ["but"]:
        return replace(clause, sequel=clause.sequel[end:])
    return clause


def _to_clause_end(tokens: Phrase) -> Phrase:
    """Up to the first mark that surely ends a clause. Empty if a comma leaves the end in doubt."""
    for i, token in enumerate(tokens):
        after = tokens[i + 1 : i + 7]
        if token.form in (";", "--", "!", ":") or (token.form == "." and not trimmed(after)):
            return tokens[:i]
        if token.form == "and" and after and after[0].form in (*_PRONOUNS, "i", "we", "you", "that", "then", "so"):
            return trimmed(tokens[:i])
        if token.form == "," and not (i and after and tokens[i - 1].tag == after[0].tag == "JJ"):
            ends = not after or after[0].form in _OPENERS or any(word.form in _SAYING for word in after)
            return tokens[:i] if ends else ()
        if token.form in (".", "?", "(", ")", "[", "]", "..."):
            return ()
    return tokens


def _restated(clause: Clause, other: Phrase, marked: bool, conceded: bool) -> str | None:
    """*It is not a tax, it is a fee*: the same subject again, with the same verb or with *instead*."""
    subject = clause.subject
    repeated = forms(other[: len(subject.tokens)]) == subject.text
    if not repeated and (other[0].form not in _PRONOUNS or subject.tokens[0].tag == "PRP"):
        return spell([other]) if marked and other[0].tag == "PRP" and has_tag(other[1:3], FINITE) else None
    predicate = other[len(subject.tokens) if repeated else 1 :]
    if (len(predicate) < 2 and not marked) or not has_tag(predicate[:2], FINITE):
        return None
    verbs = [token for token in predicate[:3] if token.tag.startswith("VB")]
    main = next((token for token in verbs if token.form not in AUXILIARIES), None) or next(iter(verbs), None)
    same = main is not None and lemma_of(main.form, bare=main.tag in ("VB", "VBP")) == clause.lemma
    if not marked and (not same or conceded or predicate[-1] is main):
        return None
    if not repeated and ((other[0].form == "they") != clause.is_plural or not same):
        return spell([other]) if marked else None
    first = predicate[0]
    if first.form == "'d" or (first.form == "'s" and clause.lemma != "be"):
        return spell([other])
    return spell([subject.tokens, (first._replace(text=_CONTRACTED.get(first.form, first.text)), *predicate[1:])])


def _other_verb(clause: Clause, other: Phrase, marked: bool) -> str | None:
    """*did not resign but took leave*: the subject with a second verb."""
    verb = next((token for token in other if token.tag != "RB" or token.form in _PLACEHOLDERS), other[0])
    if len(other) < 2 or verb is other[-1] or other[-1].tag in PREPOSITIONS:
        return None
    if clause.embedded and not marked:  # the second verb may belong to the earlier clause
        return None
    if verb.tag in FINITE and verb.form not in ("do", "does", "did") and clause.subject.text != "there":
        return spell([clause.subject.tokens, other])
    if clause.auxiliaries and verb.tag == clause.form and (marked or not has_tag(other, FINITE)):
        return replace(clause, middle=(), verb="", rest=(Part("", other),)).say()
    return None


def _other_phrase(clause: Clause, other: Phrase) -> str | None:
    """*did not hit the school but a depot*: a phrase takes the place of the last one of its shape."""
    main = tuple(takewhile(lambda token: token.tag not in ("WDT", "WP") and token.form != "that", other))
    if not main or has_tag(main, FINITE) or (main[0].tag == "PRP" and main[1:]):
        return None
    if sum(token.tag in FINITE for token in other) > 1 or other[0].form in ("if", "when", "as", "after"):
        return None
    if other[0].form == "more" and has_tag(other[1:2], PREPOSITIONS):  # "not due to X but more to Y"
        return None
    new = Part("", other)
    clause = _cut_at(clause, other[0].form) if other[0].tag in PREPOSITIONS else clause
    for n, part in reversed(list(enumerate(clause.rest))):
        if _same_shape(part, new, copula=clause.lemma == "be"):
            kept = affirmed(replace(clause, middle=tuple(filter(is_hedge, clause.middle)), rest=clause.rest[:n]))
            return kept.say(other) if kept else None
    return None


def _cut_at(clause: Clause, preposition: str) -> Clause:
    """*energy from the air but from the soil*: the first phrase may lie inside the object's role."""
    last = clause.rest[-1] if clause.rest else None
    places = [i for i, token in enumerate(last.tokens) if token.form == preposition] if last else []
    if last is None or len(places) != 1 or not places[0] or has_tag(last.tokens, FINITE):
        return clause
    return clause.swap(last, last.saying(last.tokens[: places[0]]), last.saying(last.tokens[places[0] :]))


def _same_shape(old: Part, new: Part, *, copula: bool) -> bool:
    first, second = old.tokens[0], new.tokens[0]
    if first.tag in PREPOSITIONS or second.tag in PREPOSITIONS:
        return first.form == second.form or (first.tag == second.tag and not old.is_argument)
    if old.text == "it":  # "may not realise it, but her ears …" opens a new clause
        return False
    if copula:
        return old.is_argument and (new.is_noun_phrase or second.tag.startswith("JJ"))
    return (old.is_argument and old.is_noun_phrase and new.is_noun_phrase) or first.tag == second.tag == "RB"
