"""Denying a verb affirms its opposite."""

import re
from dataclasses import replace
from itertools import pairwise, takewhile

from negfocus.alternatives.clause import Clause, Part, Reading
from negfocus.alternatives.kinds.antonym import paraphrasable
from negfocus.alternatives.kinds.opposites import OPPOSITES
from negfocus.alternatives.lexicon import people
from negfocus.alternatives.phrases import FINITE, WH_WORDS, Phrase, forms, has_tag, head_noun, words
from negfocus.alternatives.polarity import needs_negation
from negfocus.alternatives.verbs import inflect

# To "lack" these would be to want them, and "have a meeting" is no possession.
_NOT_LACKED = re.compile(
    r"\b(?:problem|issue|trouble|difficult|doubt|regret|objection|fear|worr|concern|criminal|symptom|disease|cancer|"
    r"virus|effect|impact|idea|comment|sex\b|fun\b|lunch|dinner|breakfast|bab|conversation|meeting|accident|"
    r"intention|anything|anyone|same\b|much\b|many\b|to do\b)"
)
_AFTER_NEVER = frozenset("forget have want like agree trust understand".split())
_REQUESTS = re.compile(r"\b(?:request|question|call|e-?mail|letter|message|quer|inquir|enquir|appeal)")


def opposite_verb(clause: Clause) -> Reading | None:
    if clause.is_passive or clause.modal in ("can", "could") or clause.form == "VBG":
        return None
    plain = paraphrasable(clause, always=clause.lemma in _AFTER_NEVER)
    if plain is None:
        return None
    arguments = tuple(takewhile(lambda part: part.is_argument or part.label in ("", "ARGM-DIR"), plain.rest))
    modifiers = plain.rest[len(arguments) :]
    complement = tuple(token for part in arguments for token in part.tokens)
    frame = _frame(complement)
    template = OPPOSITES.get((clause.lemma, frame))
    if template is None or any(part.is_argument for part in modifiers) or not _holds(plain, complement, frame):
        return None
    lemma, _, after = template.partition(" ")
    phrase = _filled(after, complement, frame)
    if phrase is None:
        return None
    text = replace(plain.with_verb(lemma), rest=(Part("", phrase), *modifiers)).say()
    return Reading(text, f"“not {clause.lemma}” implies “{re.sub(r'{.*}', '…', template).removesuffix(' …')}”")


def _frame(complement: Phrase) -> str:
    """The shape of what follows a verb, as `OPPOSITES` names it."""
    if not complement:
        return "-"
    first = complement[0]
    if first.form in WH_WORDS or (first.form == "exactly" and forms(complement[1:2]) in WH_WORDS):
        return "wh"
    if first.form == "to":
        return "to" if complement[1:] and complement[1].tag in ("VB", "RB") else "to noun"
    if (first.tag in ("IN", "RP") and first.form != "that") or first.form == "back":
        return first.form
    for i, (previous, token) in enumerate(pairwise(complement), 1):
        if token.tag in FINITE:
            return "clause"
        if token.form == "to" and complement[i + 1 :] and complement[i + 1].tag == "VB":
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
    if has_tag(complement[:5], FINITE) and frame not in ("clause", "wh"):
        return False
    match clause.lemma:
        case "have" | "possess" | "contain":
            causative = has_tag(complement[:4], frozenset({"VBN", "VB", "VBG"})) or complement[0].tag[:3] == "PRP"
            return not (causative or _NOT_LACKED.search(text) or (clause.is_perfect and clause.cue != "never"))
        case "know" if frame == "clause":  # "I don't know that it is" is a doubt
            return clause.is_past or clause.subject.text not in ("i", "we")
        case "accept" | "attend" | "succeed":  # an offer that has not been accepted may still be open
            return not clause.is_perfect and not any(part.text == "still" for part in clause.middle)
        case "respond" | "reply" | "answer":
            return not complement or (_REQUESTS.search(text) is not None and not needs_negation(complement))
        case "include" | "mention" | "change" | "affect" | "name" | "identify" | "expect":
            return not needs_negation(complement) and " as " not in text
        case "apply":  # a person who does not apply to a school is not inapplicable
            return subject is not None and subject.tag in ("NN", "NNS") and subject.form not in people()
        case "come" | "go" | "give":
            return len(complement) == 1
        case "rule":
            return len(complement) > 1 and "possibility" not in text and not has_tag(complement, FINITE)
        case "think" | "believe":
            return complement[0].form != "of" and text not in ("it", "that", "this")
    return True


def _filled(template: str, complement: Phrase, frame: str) -> Phrase | None:
    before, _, slot = template.partition("{")
    slot, _, after = slot.partition("}")
    if slot == "object":
        complement = complement[1:]
    elif slot:
        i = next(i for i, (a, b) in enumerate(pairwise(complement)) if i and a.form == "to" and b.tag == "VB")
        if has_tag(complement[i:], frozenset({"CC"})):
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
