"""Keeps out any proposal that could assert what its sentence denies: *did not kill her with a knife*.

No list of wrongs is complete, so the first test needs none: a denied verb may be affirmed only where the sentence's own
words take the event for granted. A place, a time or an instrument never does. The list is a second line of defence.
"""

import re
from functools import cache

from negfocus.alternatives.instead import LEAST_INSTEAD
from negfocus.alternatives.lexicon import read_rows
from negfocus.alternatives.phrases import plain_form, verb_forms, verb_lemma
from negfocus.alternatives.verbs import AUXILIARIES, FORMS, inflect, tags_of
from negfocus.model.analysis import Analysis
from negfocus.negation import Proposal
from negfocus.text.words import split_words

# Modifiers that set a standard, so that to deny one is to say that the event fell short of it.
STANDARD = re.compile(
    r"(?:(?:very|so|that|too|quite|nearly|exactly|really) )?"
    r"(?:(?:on|in) time|on schedule|forever|permanently|at first|initially|originally|evenly|equally|uniformly"
    r"|consistently|properly|correctly|adequately|sufficiently|accurately|fairly|thoroughly|well|smoothly|clearly"
    r"|efficiently|effectively|in (?:full|detail|depth)|as (?:planned|expected|intended)|(?:in )?the same way"
    r"|(?:\w+ )?enough|(?P<mild>(?:for )?(?:very )?long|often|regularly|quickly|easily|widely|heavily))\b"
)
_GRANTING = re.compile(
    r"\b(?:no longer|any ?more|any longer|again|since|until|till|unless|except|other than|apart from|besides|beyond"
    r"|(?:no\w*|any\w*)(?: \w+)? but|the (?:first|only|last)|not alone|never .*before|not ever .*before"
    r"|ha(?:s|ve|d) .*(?:in|for) (?:\w+ ){0,3}(?:months|years|decades)|always|usually|normally|typically|generally"
    r"|every\w*|(?<!at )all|both|much|many|most|some|a lot|lots|enough|fully|completely|entirely|totally|wholly|solely"
    r"|(?:as|so) (?:\w+ ){1,5}as|not (?:\w+ )?as|than|rarely|seldom|barely|hardly|scarcely|almost no\w*"
    r"|(?:can|could|will|would|possible)\b.* (?:without|if))\b"
)
_EXCEPTING = re.compile(
    r"(?:(?:very|that|too) )?(?:until|till|unless|without|all|every\w*|always|much|many|a lot|as)\b"
)
# Verbs that name no deed without an object, and those that name none in the passive.
_HARMLESS = frozenset("come run open work apply start begin end arrive happen grow resign retire win succeed".split())
_HARMLESS_PASSIVE = frozenset("cause own fund write design build base motivate drive determine measure".split())
# These proposers copy the text's own statement, or keep the denial in other words.
_NOT_AFFIRMING = ("clause", "swap", "known", "asked", "declined", "opposite", "pending")


def could_accuse(proposal: Proposal, analysis: Analysis) -> bool:
    said = [plain_form(word) for word in split_words(proposal.text)]
    own = [plain_form(word) for word in analysis.words]
    # "It was not an accident but murder" names a wrong, and asserts it.
    denied = {own[i] for i in (*analysis.scope, analysis.verb)} - set(_replacement(analysis, own))
    asserted = set(own[analysis.verb + 1 :]) - denied if proposal.kind == "contrast" else set()
    if any(_wrongs().fullmatch(form) and form not in asserted for form in said):
        return True
    if verb_forms(analysis).isdisjoint(said) or any(source.startswith(_NOT_AFFIRMING) for source in proposal.sources):
        return False
    return not _is_granted(proposal, said, analysis, own)


@cache
def _wrongs() -> re.Pattern[str]:
    entries = [entry for row in read_rows("wrongs.txt") for entry in row]
    entries += [inflect(entry, tag) for entry in entries if "VB" in tags_of(entry) for tag in FORMS]
    return re.compile("|".join(entries).replace("*", ".*"))


def _replacement(analysis: Analysis, own: list[str]) -> list[str]:
    after = own[analysis.verb :]
    return after[after.index("but") :] if "but" in after else []


def _is_granted(proposal: Proposal, said: list[str], analysis: Analysis, own: list[str]) -> bool:
    excluded = re.search(r"\bbut (?:not|never) (.*)", " ".join(said))
    if proposal.kind == "contrast" and not excluded:
        if not analysis.instead or analysis.instead.probability < LEAST_INSTEAD:
            return False
        instead = {plain_form(word) for word in split_words(analysis.instead.mention.of(analysis.passage))}
        return bool(instead.intersection(said) - {own[i] for i in analysis.scope})
    if "regardless" in proposal.sources:
        return True
    if not excluded and not set(said) - {*own, *verb_forms(analysis), *AUXILIARIES, "."}:
        return False  # the clause with its negation struck out
    has_object = any(
        label[3:].isdigit() and words.start > analysis.verb and analysis.tags[words.start] not in ("IN", "TO")
        for label, words in analysis.roles
    )
    lemma = verb_lemma(analysis)
    harmless = lemma in (_HARMLESS_PASSIVE if analysis.tags[analysis.verb] == "VBN" else _HARMLESS) and not has_object
    if excluded:
        standard = STANDARD.match(excluded[1])
        manner = re.fullmatch(r"\w+ly \.", excluded[1]) and analysis.tags[analysis.verb] != "VBN"
        to_come = "will" in own[: analysis.verb] and excluded[1].startswith(("before", "for"))
        if harmless or to_come or (standard and not standard["mild"]) or ((standard or manner) and not has_object):
            return True
        if not _EXCEPTING.match(excluded[1]):
            return False
    elif "other than" in " ".join(said) and (harmless or lemma == "be"):
        return True
    clause = [analysis.verb, *analysis.cue.words, *(i for _, words in analysis.roles for i in words), *analysis.scope]
    text = " ".join(own[max(min(clause) - 1, 0) : max(clause) + 4])
    return bool(_GRANTING.search(text))
