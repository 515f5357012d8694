"""From predicted roles to a `Clause`. Predictions are imperfect, so whatever does not fit together is refused."""

import re
from collections.abc import Sequence
from dataclasses import replace

from negfocus.alternatives.clause import Clause, NoAlternative, Part
from negfocus.alternatives.phrases import (
    FINITE,
    NOUNS,
    PREPOSITIONS,
    Phrase,
    Token,
    forms,
    has_tag,
    read_tokens,
    trimmed,
    uncapitalised,
    unquoted,
    words,
)
from negfocus.alternatives.verb_group import VerbGroup, read_verb_group
from negfocus.analysis import Analysis
from negfocus.model.labels import WordRole

_RELATIVES = ("who", "which", "that", "whom")
_LINKS = frozenset(
    "and but or nor so yet because although though while whereas since as when if unless until after before".split()
)
_UNFINISHED_TAGS = frozenset({"CC", "PRP$", "WDT", "WP$", "$"})
_UNFINISHED = frozenset("the a an of than very every".split())
# What comes before a clause that is wished, feared, supposed or itself denied.
_UNASSERTED = re.compile(
    r"(?:\b(?:if|unless|whether|lest|suppos\w+|imagin\w+|assum\w+|pretend\w*|hop(?:e|es|ed|ing)|wish\w*|ensur\w+|"
    r"sure|fear\w*|worr\w+|concern\w*|risk|chance|possib\w+|den(?:y|ies|ied)|provided|in case|as long as|as though|"
    r"(?:not|never)(?: \w+){1,2})(?: that)?|\bso that|\blike)$"
)
_UNSPECIFIC = frozenset("those anyone anybody anything any someone somebody something everyone one all every".split())


def read_clause(analysis: Analysis, others: Sequence[Analysis]) -> Clause:
    tokens = read_tokens(analysis)
    group = read_verb_group(analysis, tokens, others)
    roles = [role for role in analysis.roles if role[0] != "ARGM-MOD" and role[1].start not in group.passed_over]
    if any(analysis.verb in span or analysis.cue.start in span for _, span in roles):
        raise NoAlternative("a role runs over the verb or the cue")

    def part(role: WordRole) -> Part:
        label, span = role
        phrase = unquoted(tokens[span.start : span.stop])
        return Part(label, phrase, span == analysis.focus.words, span.start >= analysis.cue.stop)

    roles = [role for role in roles if trimmed(part(role).tokens)]
    early = [role for role in roles if role[1].stop <= analysis.verb and not role[0].startswith("R-")]
    late = [role for role in roles if role[1].start > analysis.verb]
    arguments = [role for role in early if part(role).is_argument]
    if not arguments:
        raise NoAlternative("no subject was found")
    *moved, subject = arguments
    relative = _check_subject(subject[1], tokens, group, roles)
    opening = min(span.start for _, span in early)
    if _UNASSERTED.search(forms(unquoted(tokens[max(subject[1].start - 5, 0) : subject[1].start]))) and not relative:
        raise NoAlternative("the clause is wished, feared or supposed, not stated")
    if any(label.startswith("R-ARGM") for label, _ in roles) or (
        opening and tokens[opening - 1].form in ("where", "when", "whenever", "whose") and not _is_past(group)
    ):
        raise NoAlternative("the clause only picks out a time, a place or an owner")

    modifiers = [role for role in early if role not in arguments]
    near = [role for role in modifiers if role[1].start > subject[1].start]
    near += [("ARGM-ADV", range(i, i + 1)) for i in group.adverbs]
    rest, end = _read_rest([(part(role), role[1]) for role in late], tokens, analysis, relative or bool(moved))
    clause = Clause(
        front=tuple(part(role) for role in modifiers if role not in near),
        subject=part(subject),
        auxiliaries=group.auxiliaries,
        middle=tuple(part(role) for role in sorted(near, key=lambda role: role[1].start) if role[1][0] < analysis.verb),
        verb=group.verb,
        lemma=group.lemma,
        form=group.form,
        rest=tuple(rest),
        cue=forms(tokens[analysis.cue.start : analysis.cue.stop]),
        sequel=unquoted(tokens[end:]),
        confidence=analysis.focus.confidence,
        narrated=_is_narrated(tokens),
    )
    if moved:
        clause = _put_back(clause, [(part(role), role[1]) for role in moved], tokens)
    elif clause.rest and clause.rest[-1].tokens[-1].tag in PREPOSITIONS and not clause.rest[-1].label:
        raise NoAlternative("a preposition has no object")
    _check_parts(clause)
    return _from_relative(clause) if relative else clause


def _is_past(group: VerbGroup) -> bool:
    return group.form == "VBD" or group.auxiliaries[:1] in (("was",), ("were",), ("had",))


def _is_narrated(tokens: Phrase) -> bool:
    tags = {token.tag for token in tokens}
    return "VBD" in tags and not any(token.form in ("if", "would", "'d", "without", "unless") for token in tokens)


def _check_subject(subject: range, tokens: Phrase, group: VerbGroup, roles: list[WordRole]) -> bool:
    """Refuse a subject that is cut short or belongs to another verb. True if it is a relative clause's antecedent."""
    labelled = {i for label, span in roles if label.startswith("ARGM") for i in span}
    between = [tokens[i] for i in range(subject.stop, group.span.start) if i not in labelled]
    gap = [token for token in between if token.tag not in ("PUNCT", "RB")]
    relative = len(gap) == 1 and gap[0].form in _RELATIVES
    connectives = [token.form for token in tokens[subject.stop : group.span.start] if token.tag != "RB"]
    shared = connectives[-1:] in (["and"], ["but"]) and has_tag(tuple(gap), FINITE)
    aside = len(between) > 2 and (between[0].form, between[-1].form) in ((",", ","), ("(", ")"), ("--", "--"))
    if gap and not (relative or shared or aside):
        raise NoAlternative("the subject is not next to its verb")
    first, before = tokens[subject.start], tokens[subject.start - 1] if subject.start else None
    cut = before and (before.tag in ("POS", "PRP$", "JJ", "$") or before.form in ("the", "a", "an", "of", "-"))
    if (cut and first.tag != "PRP" and not (relative and before and before.form == "of")) or first.tag in FINITE:
        raise NoAlternative("the subject is cut short")
    if first.form in (*_RELATIVES[:2], "whose", "me", "him", "us", "them") or first.tag in ("CC", "POS", "WDT"):
        raise NoAlternative("the subject stands outside the clause")
    if first.tag in PREPOSITIONS and first.form not in ("that", "to", "whether", "about", "over", "around", "at"):
        raise NoAlternative("no subject was found")
    return relative


def _read_rest(
    late: list[tuple[Part, range]], tokens: Phrase, analysis: Analysis, embedded: bool
) -> tuple[list[Part], int]:
    """What follows the verb, with the particles that no role holds, and where the clause ends."""
    rest: list[Part] = []
    end = analysis.verb + 1

    def loose(stop: int) -> Phrase:
        return unquoted(tokens[i] for i in range(end, stop) if i not in analysis.cue)

    for part, span in late:
        gap = loose(span.start)
        if any(token.tag == "PUNCT" for token in gap) and not part.is_argument:
            if part.first in ("unless", "until", "without", "if") and len(gap) == 1:
                gap = ()
            else:
                break
        gap = trimmed(gap)
        if len(gap) > 2 or has_tag(gap, FINITE | {"CC", "PUNCT"}):
            raise NoAlternative("the roles leave a gap in the clause")
        rest += [Part("", gap, denied=span.start > analysis.cue.stop)] if gap else []
        rest.append(part)
        end = span.stop
    stop = end
    while stop < len(tokens) and (stop in analysis.cue or not _ends_clause(tokens[stop], embedded)):
        stop += 1
    if tail := loose(stop):
        if has_tag(tail, FINITE) or len(tail) > 12:
            raise NoAlternative("the roles stop short of the clause's end")
        if rest and tail[0].tag not in ("RB", "RP") and len(tail) > 1:
            rest[-1] = rest[-1].saying(rest[-1].tokens, tail)
        else:
            rest.append(Part("", tail))
    return rest, stop


def _ends_clause(token: Token, embedded: bool) -> bool:
    if token.tag == "PUNCT":
        return token.form not in ('"', "-")
    return (token.form in _LINKS and token.tag != "RB" and token.form != "until") or (embedded and token.tag in FINITE)


def _put_back(clause: Clause, moved: list[tuple[Part, range]], tokens: Phrase) -> Clause:
    """*the price, which the firm did not disclose*: return the object to its verb, or to a stranded preposition."""
    part, span = moved[0]
    link = forms(unquoted(tokens[span.stop : span.stop + 2]))
    if len(moved) > 1 or not part.is_noun_phrase or has_tag(part.tokens, FINITE) or part.first in _UNSPECIFIC:
        raise NoAlternative("a role stands outside the clause")
    if part.first not in ("the", "this", "these", "that") and not link.startswith(", wh"):
        raise NoAlternative("the clause only narrows down a noun")
    part, rest = part.saying(uncapitalised(part.tokens))._replace(denied=True), clause.rest
    if rest and rest[-1].tokens[-1].tag in PREPOSITIONS:
        return replace(clause, rest=(*rest, part))
    if clause.is_passive or any(other.is_argument or not other.label for other in rest):
        raise NoAlternative("a role stands outside the clause")
    return replace(clause, rest=(part, *rest))


def _from_relative(clause: Clause) -> Clause:
    """*people who do not vote* says nothing of people at large, and *anyone who* says nothing of anyone."""
    subject = clause.subject
    if subject.first in _UNSPECIFIC or (subject.first in ("a", "an") and not clause.is_past):
        raise NoAlternative("the clause only narrows down a noun")
    bare_plural = subject.tokens[0].tag in ("NN", "NNS", "JJ") and subject.first not in ("many", "several", "most")
    if bare_plural and not clause.is_past:
        return replace(clause, subject=subject.saying(words("some"), uncapitalised(subject.tokens)))
    return clause


def _check_parts(clause: Clause) -> None:
    for part in clause.parts:
        last, text = part.tokens[-1], "".join([token.form for token in part.tokens if token.tag == "PUNCT"])
        unfinished = (last.tag in _UNFINISHED_TAGS or last.form in _UNFINISHED) and part.label != "ARGM-DIS"
        if (unfinished and part.text != "yet") or ".." in text or text.count("(") != text.count(")"):
            raise NoAlternative("a role is cut short")
        if text.count("[") != text.count("]") or any(mark in text for mark in "?!;"):
            raise NoAlternative("a role is cut short")
    subject = clause.subject.tokens
    if subject[-1].tag in PREPOSITIONS | {"POS"} or (len(subject) > 1 and not has_tag(subject, NOUNS | {"VBG", "DT"})):
        raise NoAlternative("the subject is cut short")
