"""Denying a verb affirms its opposite."""

import re
from dataclasses import replace
from itertools import pairwise, takewhile

from negfocus.alternatives.clause import Clause, Part, Reading
from negfocus.alternatives.kinds.antonym import paraphrasable
from negfocus.alternatives.kinds.opposites import ACHIEVEMENTS, DISCLOSURES, OPPOSITES
from negfocus.alternatives.kinds.temporal import YET
from negfocus.alternatives.lexicon import people
from negfocus.alternatives.phrases import FINITE, WH_WORDS, Phrase, Token, forms, has_tag, head_noun, words
from negfocus.alternatives.polarity import needs_negation
from negfocus.alternatives.verbs import inflect

# To "lack" these would be to want them, and "have a meeting" is no possession.
_NOT_LACKED = re.compile(
    r"\b(?:problem|issue|trouble|difficult|doubt|regret|objection|fear|worr|concern|criminal|symptom|disease|cancer|"
    r"virus|effect|impact|idea|comment|sex\b|fun\b|lunch|dinner|breakfast|bab|conversation|meeting|accident|"
    r"intention|chance|fever|injur|burden|drought|crisis|risk|anything|anyone|same\b|much\b|many\b|to do\b)"
)
_FACTS = frozenset(
    "answer cause date detail difference extent fact identity location motive name number reason truth".split()
)
_NOT_PLACES = ("an", "a", "terms", "sleep", "bed", "war", "trial", "grips", "any")
_AFTER_TO = frozenset({"VB", "RB"})
_AFTER_NEVER = frozenset("forget have want like agree trust understand".split())
_REQUESTS = re.compile(r"\b(?:request|question|call|e-?mail|letter|message|quer|inquir|enquir|appeal)")


def opposite_verb(clause: Clause) -> Reading | None:
    if clause.is_passive or clause.modal in ("can", "could") or clause.form == "VBG":
        return None
    if clause.is_perfect and any(part.text in YET for part in clause.modifiers):  # still to come, and not refused
        return None
    if clause.modal == "should" and clause.lemma not in ("forget", "accept", "trust"):
        return None
    plain = paraphrasable(clause, always=clause.lemma in _AFTER_NEVER)
    if plain is None:
        return None
    arguments = tuple(takewhile(lambda part: part.is_argument or part.label in ("", "ARGM-DIR"), plain.rest))
    modifiers = plain.rest[len(arguments) :]
    complement = tuple(token for part in arguments for token in part.tokens)
    frame = _frame(complement)
    if clause.lemma == "think" and forms(complement) == "so":
        complement, frame = words("it"), "clause"
    template = OPPOSITES.get((clause.lemma, frame))
    if template is None or any(part.is_argument for part in modifiers) or not _holds(plain, complement, frame):
        return None
    lemma, _, after = template.partition(" ")
    phrase = _filled(after, complement, frame)
    if phrase is None:
        return None
    text = replace(plain.with_verb(lemma), rest=(Part("", phrase), *modifiers)).say()
    return Reading(text, f"“not {clause.lemma}” implies “{re.sub(r'{.*}', '…', template).removesuffix(' …')}”")


def shortfall(clause: Clause) -> Reading | None:
    """*did not qualify* and *would not comment*."""
    plain = paraphrasable(clause, always=False)
    if plain is None or clause.is_passive or clause.form == "VBG":
        return None
    if clause.modal == "would" and clause.lemma in DISCLOSURES and not clause.is_perfect:
        supposed = clause.subject.text in ("i", "we", "you") or any(part.first == "if" for part in clause.modifiers)
        if clause.embedded or supposed:  # after "she said", it is a reported "will not"
            return None
        return Reading(plain.recast("declined to", "VB").say(), "“would not” reports a refusal")
    if clause.lemma not in ACHIEVEMENTS or clause.modal not in (None, "will") or clause.is_perfect:
        return None
    if clause.lemma == "find" and (not clause.is_past or not _is_found(clause)):
        return None  # "did not find him guilty" is a judgement
    failed = plain.with_verb("fail")
    text = replace(failed, rest=(Part("", words(f"to {clause.lemma}")), *plain.rest)).say()
    return Reading(text, f"“not {clause.lemma}” implies “fail to {clause.lemma}”")


def _is_found(clause: Clause) -> bool:
    found = [token for part in clause.rest if part.is_argument for token in part.tokens]
    return bool(found) and found[-1].tag != "JJ" and not (found[0].tag == "PRP" and found[1:])


def _frame(complement: Phrase) -> str:
    """The shape of what follows a verb, as `OPPOSITES` names it."""
    if not complement:
        return "-"
    first = complement[0]
    if first.form in WH_WORDS or (first.form == "exactly" and forms(complement[1:2]) in WH_WORDS):
        return "wh"
    if first.form == "to":
        return "to" if has_tag(complement[1:2], _AFTER_TO) else "to noun"
    if (first.tag in ("IN", "RP") and first.form != "that") or first.form == "back":
        return first.form
    for i, (previous, token) in enumerate(pairwise(complement), 1):
        if token.tag in FINITE:
            return "clause"
        if token.form == "to" and has_tag(complement[i + 1 : i + 2], _AFTER_TO):
            return "noun to"
        relative = token.tag in ("WDT", "WP", "WRB") or token.form == "that"
        if first.form != "that" and (relative or (token.tag == "PRP" and previous.tag.startswith("NN"))):
            break
    if first.tag == "VBG":
        return "ing"
    return "noun" if Part("", complement).is_noun_phrase or forms(complement) in ("that", "this") else "other"


def _holds(clause: Clause, complement: Phrase, frame: str) -> bool:
    """False of the uses in which a listed pair fails."""
    text, subject = forms(complement), head_noun(clause.subject.tokens)
    if frame in ("noun", "ing") and " or " in text and clause.lemma not in ("like", "trust", "need", "have"):
        return False
    if clause.lemma in ("like", "trust") and text.startswith("any of "):
        return False
    if complement and complement[0].form in ("all", "every", "everything", "everyone", "both", "many", "most"):
        return False  # not including all is not leaving out all
    head, personal = head_noun(complement), subject is not None and _is_agent(subject)
    match clause.lemma:
        case "have" | "possess" | "contain":
            causative = has_tag(complement[:4], frozenset({"VBN", "VB", "VBG"})) or complement[0].tag[:3] == "PRP"
            return not (causative or _NOT_LACKED.search(text) or (clause.is_perfect and clause.cue != "never"))
        case "know" if frame == "clause":  # "I don't know that it is" is a doubt
            return clause.is_past or clause.subject.text not in ("i", "we")
        case "know" if frame == "noun":  # a fact can be unknown to one; a person or a place is only unfamiliar
            return head is not None and head.form.removesuffix("s") in _FACTS
        case "endorse" | "support" | "want" | "wish" if frame == "noun":
            return personal and not needs_negation(complement) and not has_tag(complement[1:4], frozenset({"VBG"}))
        case "stop":  # "the rain did not stop dancing" has another dancer
            return personal or len(complement) == 1
        case "lose":
            return complement[0].tag == "PRP$" and not clause.is_perfect
        case "cover" | "exclude" | "preclude" | "violate" | "breach" | "join":
            return not needs_negation(complement) and " from " not in text
        case "come" | "go" if frame == "to noun":
            return personal and not has_tag(complement, frozenset({"VB"})) and forms(complement[1:2]) not in _NOT_PLACES
        case "accept" | "attend" | "succeed":  # an offer that has not been accepted may still be open
            return not clause.is_perfect and not any(part.text == "still" for part in clause.middle)
        case "respond" | "reply" | "answer":
            return not complement or (_REQUESTS.search(text) is not None and not needs_negation(complement))
        case "include" | "mention" | "change" | "affect" | "name" | "identify" | "expect":
            return not needs_negation(complement) and " as " not in text
        case "apply":  # a person who does not apply to a school is not inapplicable
            return subject is not None and not personal
        case "come" | "go" | "give":
            return len(complement) == 1
        case "rule":
            return len(complement) > 1 and "possibility" not in text and not has_tag(complement, FINITE)
        case "think" | "believe":
            return frame != "noun" or text not in ("it", "that", "this")
    return True


def _is_agent(noun: Token) -> bool:
    return noun.form in people() or noun.tag.startswith("NNP") or (noun.tag == "PRP" and noun.form != "it")


def _filled(template: str, complement: Phrase, frame: str) -> Phrase | None:
    before, _, slot = template.partition("{")
    slot, _, after = slot.partition("}")
    if before.endswith("as to ") and complement[0].form == "if":
        complement = words("whether") + complement[1:]
    if slot == "object":
        complement = complement[1:]
    elif slot:
        i = next(i for i, (a, b) in enumerate(pairwise(complement)) if i and a.form == "to" and b.tag in _AFTER_TO)
        if complement[i + 1].tag != "VB" or has_tag(complement[i:], frozenset({"CC"})):
            return None
        new = (
            f"from {inflect(complement[i + 1].form, 'VBG')}"
            if slot == "from"
            else f"{slot} to {complement[i + 1].form}"
        )
        complement = complement[:i] + words(new) + complement[i + 2 :]
    if "{" in template and not complement and frame != "-":
        return None
    if before == "out " and len(complement) == 1 and complement[0].tag in ("PRP", "DT"):
        return complement + words(before)
    if after and len(complement) > 8:  # a long object goes last
        return words(after) + complement
    return words(before) + (complement if "{" in template else ()) + words(after)
