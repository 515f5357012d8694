"""Which words are the subject, and whether a sentence can be built on them."""

import re
from collections.abc import Sequence

from negfocus.alternatives.clause import NoAlternative
from negfocus.alternatives.phrases import FINITE, NOUNS, PREPOSITIONS, Phrase, forms, has_tag
from negfocus.model.analysis import Analysis
from negfocus.model.labels import WordRole

_RELATIVES = ("who", "which", "that", "whom")
_NOMINATIVES = ("i", "he", "she", "we", "they", "it", "you", "there")
_TELLING = frozenset("told tells tell said says informed warned assured reminded promised added wrote".split())
_FACTIVE = re.compile("kn[oe]w|reali[sz]|notic|mention|disclos|reveal|explain|underst|forg[eo]t|care")
# What comes before a clause that is wished, feared, supposed or itself denied.
_UNASSERTED = re.compile(
    r"\b(?:(?:if|unless|whether|lest|suppos\w+|imagin\w+|assum\w+|pretend\w*|hop(?:e|es|ed|ing)|wish\w*|ensur\w+|"
    r"(?:mak\w+|made) sure|fear\w*|worr\w+|concern\w*|risk|reason|myth|chance|possib\w+|den(?:y|ies|ied)|"
    r"provided|in case|"
    r"as long as|as though|once|until|either that|see(?: to it)?|"
    r"(?:not|never) (?:\w+ )?(?:true|sure|mean|say|think|accept|believe|suggest|imply))(?: that)?|"
    r"(?:so|condition|order|understanding|not) that|like)$"
)


def find_subject(arguments: list[WordRole], tokens: Phrase, start: int) -> WordRole:
    """Of the arguments before the verb group at `start`, the subject."""
    before = start - 1
    while before >= 0 and (tokens[before].tag == "RB" or not tokens[before].text) and tokens[before].form != "there":
        before -= 1
    # An empty "it" or "there" has no role.
    if before >= 0 and tokens[before].form in _NOMINATIVES and not any(span.stop > before for _, span in arguments):
        arguments = [*arguments, ("ARG0", range(before, before + 1))]
    if not arguments:
        raise NoAlternative("no subject was found")
    *earlier, subject = arguments
    if earlier and not (subject[1].start and tokens[subject[1].start - 1].form in (",", "and", "but", "so", "because")):
        raise NoAlternative("a role stands outside the clause")
    return subject


def check_subject(subject: range, tokens: Phrase, start: int, roles: list[WordRole]) -> bool:
    """Refuse a subject that is cut short or belongs to another verb. True if it is a relative clause's antecedent."""
    labelled = {i for label, span in roles if label.startswith("ARGM") for i in span}
    between = [tokens[i] for i in range(subject.stop, start) if i not in labelled]
    gap = tuple(token for token in between if token.tag not in ("PUNCT", "RB"))
    connectives = [token.form for token in tokens[subject.stop : start] if token.tag != "RB"]
    shared = connectives[-1:] in (["and"], ["but"]) and has_tag(gap, FINITE)
    relative = (len(gap) == 1 or shared) and gap[0].form in _RELATIVES
    aside = len(between) > 2 and (between[0].form, between[-1].form) in ((",", ","), ("(", ")"), ("--", "--"))
    if gap and not (relative or shared or aside):
        raise NoAlternative("the subject is not next to its verb")
    if not relative and _UNASSERTED.search(forms(tokens[max(subject.start - 5, 0) : subject.start]).rstrip(' "')):
        raise NoAlternative("the clause is wished, feared or supposed, not stated")
    # "People who do not vote" says nothing of people at large, unlike "the mayor, who did not vote".
    modifies = not any(span.stop == subject.start for _, span in roles) and _follows_noun(tokens[: subject.start])
    if tokens[subject.stop].tag != "PUNCT" if relative else modifies:
        raise NoAlternative("the clause only narrows down a noun")
    if _is_cut(tokens[subject.start : subject.stop], tokens[: subject.start], relative):
        raise NoAlternative("the subject is cut short")
    return relative


def check_not_denied(analysis: Analysis, others: Sequence[Analysis]) -> None:
    """*We do not think that the rule does not apply* says nothing against the rule. *Did not know that* would."""
    place = analysis.words[analysis.verb].start
    for other in others:
        if not _FACTIVE.match(other.words[other.verb].form.lower()) and any(
            label in ("ARG1", "ARG2") and other.words[span[0]].start <= place <= other.words[span[-1]].start
            for label, span in other.roles
        ):
            raise NoAlternative("the clause is part of what another negation denies")


def _follows_noun(before: Phrase) -> bool:
    """*the words they never said*, as against *told the court they never said it*."""
    near = before[-6:]
    after_noun = len(near) > 1 and near[-1].tag in ("NN", "NNS") and near[-2].form in ("the", "a", "an")
    return after_noun and not any(token.form in _TELLING for token in near)


def _is_cut(subject: Phrase, before: Phrase, relative: bool) -> bool:
    first = subject[0]
    if first.form in ("who", "which", "whose", "me", "him", "us", "them") or first.tag in FINITE | {"CC", "POS"}:
        return True
    if first.tag in PREPOSITIONS and first.form not in ("that", "to", "whether", "about", "over", "around", "at"):
        return True
    if subject[-1].tag == "POS" or (len(subject) > 1 and not has_tag(subject, NOUNS | {"VBG", "DT"})):
        return True
    if not before or first.form in _NOMINATIVES:
        return False
    last = before[-1]
    return (
        last.tag in ("POS", "PRP$", "$") or last.form in ("the", "a", "an", "-") or (last.form == "of" and not relative)
    )
