"""Denying a verb affirms its opposite. That depends on what follows the verb, so each pair has a frame."""

import re
from dataclasses import replace
from typing import NamedTuple

from negfocus.alternatives.clause import Clause, Part, Reading
from negfocus.alternatives.kinds.antonym import paraphrasable
from negfocus.alternatives.phrases import FINITE, WH_WORDS, Phrase, forms, has_tag, head_noun, words
from negfocus.alternatives.polarity import needs_negation
from negfocus.alternatives.verbs import inflect


class _Opposite(NamedTuple):
    """`frame` is a shape from `_frame`, or a preposition. `after` stands after the new verb."""

    frame: str
    lemma: str
    after: str = ""


_OPPOSITES: dict[str, list[_Opposite]] = {
    "accept": [_Opposite("noun", "reject"), _Opposite("clause", "dispute")],
    "affect": [_Opposite("noun", "leave", "… unaffected")],
    "agree": [_Opposite(frame, "disagree") for frame in ("", "with", "on", "about", "clause")],
    "allow": [_Opposite("noun to", "prevent", "… from"), _Opposite("noun", "rule", "out")],
    "approve": [_Opposite("of", "disapprove")],
    "attend": [_Opposite("noun", "be", "absent from")],
    "believe": [_Opposite("clause", "doubt"), _Opposite("noun", "doubt")],
    "care": [_Opposite("", "be", "indifferent"), _Opposite("about", "be", "unconcerned")],
    "change": [_Opposite("", "stay", "the same"), _Opposite("noun", "leave", "… unchanged")],
    "comment": [_Opposite(frame, "stay", "silent") for frame in ("", "on", "about")],
    "comply": [_Opposite("with", "be", "at odds")],
    "exist": [_Opposite("", "be", "nonexistent")],
    "forget": [_Opposite(frame, "remember") for frame in ("noun", "clause", "wh", "to")],
    "have": [_Opposite("noun", "lack")],
    "include": [_Opposite("noun", "leave", "out")],
    "know": [
        _Opposite("wh", "be", "unsure"),
        _Opposite("", "be", "unsure"),
        _Opposite("clause", "be", "unaware"),
        _Opposite("about", "be", "unaware"),
        _Opposite("of", "be", "unaware"),
    ],
    "like": [_Opposite("noun", "dislike"), _Opposite("ing", "dislike")],
    "matter": [_Opposite(frame, "be", "unimportant") for frame in ("", "wh", "to whom")],
    "mention": [_Opposite("noun", "leave", "out")],
    "need": [_Opposite("noun", "manage", "without")],
    "notice": [_Opposite("noun", "miss"), _Opposite("clause", "be", "unaware")],
    "obey": [_Opposite("noun", "disobey"), _Opposite("", "disobey")],
    "permit": [_Opposite("noun to", "prevent", "… from"), _Opposite("noun", "forbid")],
    "possess": [_Opposite("noun", "lack")],
    "realise": [_Opposite("clause", "be", "unaware"), _Opposite("wh", "be", "unaware")],
    "realize": [_Opposite("clause", "be", "unaware"), _Opposite("wh", "be", "unaware")],
    "rule": [_Opposite("out", "leave", "open the possibility of")],
    "stop": [_Opposite("ing", "keep")],
    "succeed": [_Opposite("", "fail"), _Opposite("in", "be", "unsuccessful")],
    "think": [_Opposite("clause", "doubt")],
    "trust": [_Opposite("noun", "distrust")],
    "want": [_Opposite("to", "be", "unwilling"), _Opposite("noun to", "be", "unwilling for")],
}
# One can "not have" these, but to "lack" them would be to want them, and "have a bath" is no possession.
_NOT_LACKED = re.compile(
    r"\b(?:problem|issue|trouble|difficult|doubt|regret|objection|fear|worr|concern|record|symptom|disease|cancer|"
    r"virus|effect|impact|idea|comment|sex|fun|lunch|dinner|breakfast|bab|child|kid|conversation|meeting|accident|"
    r"plan|intention|thing|anything|anyone|one\b|same\b|much\b|many\b|to do\b)"
)
_NOT_AN_ABILITY = frozenset("be have mean happen believe care seem".split())


def opposite_verb(clause: Clause) -> Reading | None:
    plain = paraphrasable(clause) if clause.lemma in _OPPOSITES else None
    if plain is None or clause.is_passive or clause.modal in ("can", "could") or clause.form == "VBG":
        return None
    arguments = [part for part in plain.rest if part.is_argument or not part.label]
    complement = tuple(token for part in arguments for token in part.tokens)
    frame = _frame(complement)
    opposite = next((entry for entry in _OPPOSITES[clause.lemma] if entry.frame == frame), None)
    if opposite is None or plain.rest[: len(arguments)] != tuple(arguments) or not _fits(plain, complement, frame):
        return None
    phrase = _complement(opposite, complement)
    if phrase is None:
        return None
    rest = (*([Part("ARG1", phrase)] if phrase else []), *plain.rest[len(arguments) :])
    name = " ".join([opposite.lemma, opposite.after]).strip()
    text = replace(plain.with_verb(opposite.lemma), rest=rest).say()
    return Reading(text, f"“not {clause.lemma}” implies “{name}”")


def inability(clause: Clause) -> Reading | None:
    """*cannot* denies an ability or a permission, except of a state, where it is a guess: *it cannot be true*."""
    if clause.modal not in ("can", "could") or clause.cue not in ("not", "nor", "neither") or clause.is_perfect:
        return None
    if clause.lemma in _NOT_AN_ABILITY or clause.form == "VBG" or (clause.modal == "could" and not clause.narrated):
        return None
    if clause.subject.first in ("all", "every", "everyone", "there") or (clause.lemma == "do" and not clause.rest):
        return None
    for part in tuple(clause.modifiers):
        if part.text == "yet":
            clause = clause.swap(
                part, Part(part.label, words("still"), denied=False) if part in clause.middle else part
            )
    be = clause.conjugate("be", "VBD" if clause.is_past else "VBZ")
    adverbs = " ".join(part.text for part in clause.middle if part.denied)
    kept = replace(clause, middle=tuple(part for part in clause.middle if not part.denied))
    if clause.is_passive:
        if any(part.is_argument for part in clause.rest) or clause.subject.text == "it":
            return None
        kept = replace(kept, auxiliaries=(be, "impossible", "to", *adverbs.split()), verb=clause.lemma)
        return Reading(kept.say(), "“cannot be” implies “impossible”")
    return Reading(kept.recast(f"{be} unable to {adverbs}", "VB").say(), f"“{clause.modal} not” implies “unable”")


def _frame(complement: Phrase) -> str:
    """The shape of what follows a verb: '', noun, noun to, to, ing, wh, clause, or the preposition that opens it."""
    if not complement:
        return ""
    first = complement[0]
    if first.form in WH_WORDS:
        return "wh"
    if first.form == "to":
        return "to" if complement[1:] and complement[1].tag in ("VB", "RB") else "to whom"
    if first.tag in ("IN", "RP") and first.form != "that":
        return first.form
    for i, token in enumerate(complement[1:], 1):
        if token.tag in FINITE:
            return "clause"
        if token.form == "to" and complement[i + 1 :] and complement[i + 1].tag == "VB":
            return "noun to"
        if token.tag in ("WDT", "WP", "WRB") or token.form == "that":
            break
    if first.tag == "VBG":
        return "ing"
    return "noun" if Part("", complement).is_noun_phrase or forms(complement) in ("that", "this") else "other"


def _fits(clause: Clause, complement: Phrase, frame: str) -> bool:
    """The uses in which a listed pair fails."""
    text = forms(complement)
    if clause.lemma in ("have", "possess"):
        causative = has_tag(complement[:4], frozenset({"VBN", "VB", "VBG"}))
        return not (causative or clause.is_perfect or _NOT_LACKED.search(text) or complement[0].tag == "PRP")
    if clause.lemma == "know" and frame == "clause":
        return clause.is_past or clause.subject.text not in ("i", "we")  # "I don't know that it is" is a doubt
    if clause.lemma in ("accept", "attend", "comment") and clause.is_perfect:
        return clause.lemma == "comment"  # an offer that has not been accepted may still be open
    if clause.lemma in ("include", "mention", "need", "change", "affect") and needs_negation(complement):
        return False
    return not (frame in ("noun", "ing") and " or " in text and clause.lemma not in ("like", "trust"))


def _complement(opposite: _Opposite, complement: Phrase) -> Phrase | None:
    if opposite.after == "… from":
        i = next(i for i, token in enumerate(complement) if token.form == "to" and complement[i + 1].tag == "VB")
        if has_tag(complement[i:], frozenset({"CC"})):
            return None
        return complement[:i] + words(f"from {inflect(complement[i + 1].form, 'VBG')}") + complement[i + 2 :]
    if opposite.after.startswith("…"):
        return complement + words(opposite.after[1:]) if len(complement) <= 8 else None
    if opposite.frame == "out":
        return words(opposite.after) + complement[1:] if head_noun(complement) and complement[1].form != "the" else None
    if opposite.after == "out" and len(complement) == 1 and complement[0].tag in ("PRP", "DT"):
        return complement + words("out")
    return words(opposite.after) + complement
