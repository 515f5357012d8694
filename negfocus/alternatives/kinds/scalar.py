"""Denying one point on a scale leaves a lower one."""

import re
from dataclasses import replace

from negfocus.alternatives.clause import Clause, Part, Reading
from negfocus.alternatives.phrases import FINITE, PREPOSITIONS, Phrase, forms, has_tag, head_noun, is_plural_noun, words
from negfocus.alternatives.polarity import affirmed, is_hedge

_ADVERBS = {"always": "sometimes", "often": "rarely", "very often": "rarely", "all the time": "some of the time"}
_ADVERBS |= dict.fromkeys(("fully", "completely", "entirely", "totally", "wholly", "solely"), "only partly")
_AMOUNT = r"(?= (?:[$£€¥\d]|us \$|an? (?:few|hundred|thousand|million|year|month|week|day|hour|minute|third)|half|"
_AMOUNT += r"one|two|three|four|five|six|seven|eight|nine|ten|twelve|twenty))"
# How a phrase opens, and what takes the place of those words. {few} is few or little, by the noun.
_OPENINGS = [
    (re.compile(pattern + "(?= |$)"), weaker)
    for pattern, weaker in {
        r"all(?= (?:the|these|those|his|her|its|their|our|my|your) )": "some of",
        r"all(?= (?!that|right|over|but|about|too|in )\w)": "some",
        r"every(?:one|body)\b(?! else| \w+ing)": "some people",
        r"everything\b(?! else| (?:that|i|you|he|she|it|we|they)\b)": "some things",
        r"the (?:whole|entire)": "only part of the",
        r"(?:very |that )?many\b(?! more)": "few",
        r"(?:very |that )?much\b(?! (?:more|less|of an?|\w+er)\b)": "little",
        r"(?:a lot|lots) of\b": "{few}",
        r"enough(?= (?!to|for|of|about)\w)": "too {few}",
        r"enough\b(?! of)": "too little",
        rf"(?:any )?(?:more|longer|higher) than{_AMOUNT}": "at most",
        rf"(?:any )?(?:less|fewer|lower) than{_AMOUNT}": "at least",
    }.items()
]
_COMPARISON = re.compile(r"(?:(?:quite|nearly) )?(?:as|so) (\w+)(?= (?:\w+ ){0,4}as )")
_LESSER = {"much": "less", "many": "fewer", "good": "worse", "well": "worse", "big": "smaller", "large": "smaller"}
_LESSER |= {"high": "lower", "bad": "better", "fast": "slower", "easy": "harder", "strong": "weaker"}
_SUBJECTS = {"some": "other", "many": "some", "most": "some", "all": "some"}


def scalar(clause: Clause) -> Reading | None:
    if clause.cue in ("never", "no longer") or clause.modal in ("must", "need", "should", "shall"):
        return None
    if any(" so much " in f" {part.text} " for part in clause.parts):  # "not so much a law as a wish"
        return None
    for part in (*clause.middle, *clause.rest):
        if part.denied and (found := _weakened(part, clause)):
            weaker, denied = found
            unsure = clause.modal in ("may", "might") and not denied.startswith(("always", "much", "many", "as "))
            kept = affirmed(clause.swap(part, Part(part.label, words("…"))))
            unsure |= clause.modal in ("can", "could") and denied.startswith(("enough", "much", "many"))
            unsure |= any(token.form == "or" for token in weaker)
            if kept is None or unsure or not all(is_hedge(other) for other in clause.middle if other is not part):
                return None
            gap = next(other for other in kept.parts if other.text == "…")
            if kept.subject.text == "there" and kept.verb == "is" and "few" in forms(weaker[:2]).split():
                kept = replace(kept, verb="are")
            return Reading(kept.swap(gap, part.saying(weaker)).say(), f"denying “{denied}” leaves a lower degree")
    return None


def scalar_subject(clause: Clause) -> Reading | None:
    """*Many tenants did not vote*: the others did."""
    subject, kept = clause.subject, affirmed(clause)
    if not subject.focus or subject.first not in _SUBJECTS or len(subject.tokens) < 2 or kept is None:
        return None
    if clause.modal not in (None, "will", "can", "could") or not clause.is_plural or clause.cue != "not":
        return None
    if re.match("all (?:of )?th[eo]se ", subject.text):  # taken together, they did not
        return None
    noun = subject.tokens[1:]
    other = _SUBJECTS[subject.first] + (" of" if noun[0].tag in ("DT", "PRP$") else "")
    if other.startswith("other") and noun[0].tag not in ("NN", "NNS", "JJ", "NNP", "NNPS"):
        return None
    text = replace(kept, subject=subject.saying(words(other), noun)).say()
    return Reading(text, f"what is denied of “{subject.first}” holds of the rest")


def _weakened(part: Part, clause: Clause) -> tuple[Phrase, str] | None:
    """The part with a weaker word, and the words that went."""
    if part.label == "ARGM-LOC" and " many " in part.text:  # "in many towns it is not" leaves the rest open
        return None
    if part.text in _ADVERBS:
        return words(_ADVERBS[part.text]), part.text
    if part.tokens[0].form in _ADVERBS and part.first.endswith("ly") and clause.lemma == "be":
        return words("only partly") + part.tokens[1:], part.first
    if match := _COMPARISON.match(part.text):
        return _lesser(part.tokens, match)
    skip = int(part.tokens[0].tag in PREPOSITIONS and part.first not in ("that", "if", "whether", "because", "as"))
    phrase = part.tokens[skip:]
    if part.tokens[-1].form in ("enough", "much") and not part.is_argument:  # nobody says "ran too little"
        return None
    if part.label == "ARGM-TMP" or (clause.lemma == "be" and _is_quality(part, clause)):
        return None
    if has_tag(phrase[:3], FINITE) or (
        clause.lemma in ("think", "believe", "mean", "say", "expect", "want", "like") and len(phrase) > 1
    ):
        return None  # the quantifier belongs to a clause further down
    for pattern, weaker in _OPENINGS:
        if match := pattern.match(forms(phrase)):
            after = phrase[len(match.group().split()) :]
            noun = head_noun(after)
            few = "few" if noun and is_plural_noun(noun) else "little"
            if ("{few}" in weaker and noun is None) or (after and after[0].form == ","):  # "many, or any"
                return None
            if weaker == "{few}" and after[0].tag in ("DT", "PRP", "PRP$"):
                after = words("of") + after
            return part.tokens[:skip] + words(weaker.format(few=few)) + after, match.group()
    return None


def _is_quality(part: Part, clause: Clause) -> bool:
    """*That is not all* and *it is not enough* name no quantity, unlike *there is not enough*."""
    return part.first in ("all", "enough", "everything", "much", "a") and clause.subject.text != "there"


def _lesser(phrase: Phrase, match: re.Match[str]) -> tuple[Phrase, str] | None:
    """*as safe as* gives *less safe than*."""
    quality, after = match.group(1), phrase[len(match.group().split()) :]
    second = [token.form for token in after].index("as")
    if quality in ("long", "far", "soon") or forms(after[second:]).startswith("as possible"):
        return None
    if after[0].form in ("a", "an") or "as" in forms(after[second + 1 : second + 3]).split():
        return None
    if any(token.tag in ("TO", "VB") or token.form == "all" for token in after[second + 1 : second + 2]):
        return None  # "not so foolish as to go", "does not speak as much as shout"
    lesser = words(_LESSER.get(quality, f"less {quality}"))
    return lesser + after[:second] + words("than") + after[second + 1 :], f"as {quality} as"
