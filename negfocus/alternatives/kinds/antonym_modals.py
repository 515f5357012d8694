"""A denied ability, need or advice has a word of its own. *may not* and *must not* have two senses, and get none."""

from dataclasses import replace

from negfocus.alternatives.clause import Clause, Part, Reading
from negfocus.alternatives.lexicon import people
from negfocus.alternatives.phrases import head_noun, spell, uncapitalised, words
from negfocus.alternatives.polarity import is_hedge
from negfocus.alternatives.verbs import inflect

_STATES = frozenset("be have mean happen believe care seem exist matter need know want".split())
_UNIVERSAL = frozenset({"all", "every", "everyone", "everybody", "everything", "there"})
_AS_OBJECT = {"i": "me", "he": "him", "she": "her", "we": "us", "they": "them", "you": "you"}


def inability(clause: Clause) -> Reading | None:
    """*cannot* denies an ability or a permission, except of a state, where it is a guess: *it cannot be true*."""
    if clause.modal not in ("can", "could") or clause.cue == "no longer" or not _is_act(clause):
        return None
    personal = clause.subject.text in ("i", "you", "we", "it", "that", "this")  # "I couldn't live there" is no past
    if clause.modal == "could" and (clause.supposed or (personal and not clause.narrated)):
        return None
    kept, adverbs = _split_adverbs(clause)
    kept = kept.with_adverb("always") if clause.cue == "never" else kept
    be = clause.conjugate("be", "VBD" if clause.is_past else "VBZ")
    if not clause.is_passive:
        return Reading(kept.recast(f"{be} unable to", "VB", adverbs).say(), f"“{clause.modal} not” implies “unable”")
    if any(part.first in ("by", "that") or (part.is_argument and part.tokens[0].tag != "IN") for part in clause.rest):
        return None
    kept = replace(kept, auxiliaries=(be, "impossible", "to", *adverbs.split()), verb=clause.lemma)
    return Reading(kept.say(), f"“{clause.modal} not be” implies “impossible”")


def exemption(clause: Clause) -> Reading | None:
    """*do not have to*, *do not need to* and *need not*."""
    act = tuple(token for part in clause.rest for token in part.tokens)
    if clause.cue != "not" or clause.subject.first in _UNIVERSAL or not all(map(is_hedge, clause.middle)):
        return None
    if clause.modal == "need" and not clause.is_perfect:
        act = words(" ".join(["to", *clause.auxiliaries[1:], clause.verb])) + act
    elif clause.lemma not in ("have", "need") or clause.is_perfect or clause.form in ("VBN", "VBG"):
        return None
    if len(act) < 2 or act[0].form != "to" or (act[1].form in ("mean", "be") and clause.subject.text in ("it", "that")):
        return None
    be = {None: "was" if clause.is_past else "is", "need": "is"}.get(clause.modal, f"{clause.modal} be").split()
    subject = clause.subject
    whom = words(_AS_OBJECT[subject.text]) if subject.text in _AS_OBJECT else uncapitalised(subject.tokens)
    lead = words(" ".join(["it", be[0], *(part.text for part in clause.middle), *be[1:], "unnecessary for"]))
    front = (part.tokens + words(",") for part in clause.front)
    return Reading(spell([*front, lead, whom, act]), "a denied need implies “unnecessary”")


def avoidance(clause: Clause) -> Reading | None:
    """*should not*, said of what a person does."""
    head = head_noun(clause.subject.tokens)
    if clause.modal != "should" or clause.is_passive or not _is_act(clause) or head is None:
        return None
    if head.form not in _AS_OBJECT and head.form not in people() and not head.tag.startswith("NNP"):
        return None
    kept, adverbs = _split_adverbs(clause)
    kept = replace(kept, auxiliaries=("should", "avoid", *adverbs.split()), verb=inflect(clause.lemma, "VBG"))
    kept = kept.with_adverb("always") if clause.cue == "never" else kept
    return Reading(kept.say(), "“should not” implies “should avoid”")


def _is_act(clause: Clause) -> bool:
    if clause.lemma in _STATES or clause.is_perfect or clause.form == "VBG" or clause.subject.first in _UNIVERSAL:
        return False
    return bool(clause.rest) or clause.lemma != "do"


def _split_adverbs(clause: Clause) -> tuple[Clause, str]:
    """The clause with the adverbs that go with the new word, and those that stay with the old verb."""
    outer = [part for part in clause.middle if is_hedge(part)]
    outer += [Part("ARGM-TMP", words("still")) for part in clause.middle if part.text == "yet"]
    inner = [part.text for part in clause.middle if not is_hedge(part) and part.text not in ("yet", "quite")]
    return replace(clause, middle=tuple(outer)), " ".join(inner)
