"""Denying a quality affirms its opposite, where nothing lies between the two."""

from dataclasses import replace

from negfocus.alternatives.clause import Clause, Part, Reading
from negfocus.alternatives.kinds.opposites import PARTICIPLES, QUALITIES
from negfocus.alternatives.kinds.temporal import YET
from negfocus.alternatives.lexicon import antonyms
from negfocus.alternatives.phrases import FINITE, NOUNS, PREPOSITIONS, WH_WORDS, Phrase, forms, has_tag, words
from negfocus.alternatives.polarity import is_hedge

_SETTINGS = frozenset({"now", "today", "here", "there", "right now", "back", "personally"})
_LINKING = frozenset({"be", "seem", "appear", "feel", "look", "sound", "prove"})
_DEGREES = {"very": "rather", "particularly": "rather", "so": "rather", "too": "rather", "that": "rather"}
_DEGREES |= {"quite": "somewhat", "really": "", "even": "", "yet": "still", "immediately": "initially"}
_BOUNDED = ("limited", "restricted", "confined")
_TAKES_INFINITIVE = frozenset(
    """able unable likely willing ready prepared eligible fit afraid available sufficient enough qualified authorized
    authorised equipped allowed permitted expected safe surprised""".split()
) | {"in a position to"}
# Before a noun, only an adjective that judges it: "not a legal document" is not "an illegal document".
_JUDGING = frozenset(
    """realistic efficient effective reasonable safe fair acceptable reliable viable accurate appropriate suitable
    healthy pleasant popular wise likely common sustainable attractive adequate permanent""".split()
)


def opposite_quality(clause: Clause) -> Reading | None:
    plain = paraphrasable(clause, always=clause.lemma == "be")
    if plain is None or clause.modal in ("can", "could"):
        return None
    if clause.is_passive and clause.verb in _BOUNDED and clause.rest and clause.rest[0].first == "to":
        beyond = clause.rest[0].saying(words("beyond"), clause.rest[0].tokens[1:])
        if clause.modal or clause.is_perfect or plain.rest[:1] != clause.rest[:1]:
            return None
        extends = replace(plain, auxiliaries=(), verb=clause.conjugate("extend", "VBD" if clause.is_past else "VBZ"))
        return Reading(extends.swap(plain.rest[0], beyond).say(), _reason(f"{clause.verb} to", "extend beyond"))
    if clause.is_passive:
        return _opposite_participle(plain)
    complement = next((part for part in plain.rest if part.is_argument), None)
    if complement is None or clause.subject.text == "there":
        return None
    if clause.lemma not in _LINKING and not (clause.verb == "going" and complement.text.startswith("to be ")):
        return None
    if any(not is_hedge(part) for part in plain.rest[: plain.rest.index(complement)]):
        return None
    later = plain.rest[plain.rest.index(complement) + 1 :]
    dummy = clause.subject.text == "it"
    if later and (complement.text == "present" or (not dummy and later[0].first == "to")):
        plain = plain.swap(later[0])
        plain, complement = (
            plain.swap(complement, joined := complement.saying(complement.tokens, later[0].tokens)),
            joined,
        )
    if complement.first == "like" and (dummy or clause.lemma != "be"):
        return None
    found = _opposite(complement.tokens, dummy=dummy)
    if found is None:
        return None
    return Reading(plain.swap(complement, complement.saying(found[0])).say(), found[1])


def paraphrasable(clause: Clause, *, always: bool) -> Clause | None:
    """The clause with its adverbs fitted to an opposite word, or None if the negation is aimed at one of them.

    `always` says that *never* may become *always*, as it may of a state.
    """
    if clause.cue == "no longer" or clause.modal in ("must", "need", "shall", "dare"):
        return None
    if (
        clause.subject.first in ("all", "every", "everyone", "everybody", "everything", "both", "any", "anyone")
        or clause.subject.tokens[-1].form == "all"
    ):
        return None
    for part in tuple(clause.modifiers):
        if part.text in YET or part.text == "immediately":
            adverb = Part("ARGM-TMP", words("initially" if part.text == "immediately" else "still"), denied=False)
            clause = clause.swap(part)
            clause = replace(clause, middle=(*(p for p in clause.middle if p.text != "still"), adverb))
        elif part.text == "necessarily" and clause.form in ("VBZ", "VBP") and clause.lemma == "be":
            clause = clause.swap(part).recast("may", "VB")
        elif is_hedge(part) or part.text in _SETTINGS:
            continue
        elif part in clause.middle or part.label in ("ARGM-MNR", "ARGM-EXT") or part.tokens[-1].tag == "RB":
            return None
    if clause.cue == "never":
        return clause.with_adverb("always") if always else None
    return clause


def _opposite(phrase: Phrase, *, dummy: bool) -> tuple[Phrase, str] | None:
    """`dummy` says that the subject is *it*, after which any adjective can take an infinitive."""
    if forms(phrase[:2]) == "to be" and (found := _opposite(phrase[2:], dummy=dummy)):  # after seem, appear and going
        return phrase[:2] + found[0], found[1]
    degree: Phrase = ()
    phrase = phrase[2:] if forms(phrase[:2]) == "at all" else phrase
    if len(phrase) > 1 and phrase[0].form in _DEGREES:
        degree, phrase = words(_DEGREES[phrase[0].form]), phrase[1:]
    word = forms(phrase[1:2])
    if (
        forms(phrase[:1]) in ("a", "an")
        and word in _JUDGING
        and has_tag(phrase[2:3], NOUNS)
        and (other := _antonym(word))
    ):
        return words(f"{'an' if other[0] in 'aeiou' else 'a'} {other}") + phrase[2:], _reason(word, other)
    for size in (4, 3, 2, 1):
        word, after = forms(phrase[:size]), phrase[size:]
        if opposite := _antonym(word):
            if word in ("over", "there", "the same", "the case", "ok", "okay", "right", "present") and after:
                return None
            if word.endswith(" as") and (has_tag(after[:3], FINITE) or has_tag(after[:1], PREPOSITIONS)):
                return None  # "the same as we were" has no "different from"
            if " " in word or word == "like" or _can_follow(word, after, dummy=dummy):
                return degree + words(opposite) + after, _reason(word, opposite)
    return None


def _antonym(quality: str) -> str | None:
    return QUALITIES.get(quality) or antonyms().get(quality)


def _can_follow(word: str, after: Phrase, *, dummy: bool) -> bool:
    """Whether the opposite can take what follows this adjective."""
    if not after:
        return True
    if (after[1:] and after[1].tag == "CC") or (word, after[0].form) in (
        ("known", "for"),
        ("known", "to"),
        ("open", "to"),
    ):
        return False
    if after[0].form == "to" and after[1:] and after[1].tag in ("VB", "RB"):
        return dummy or word in _TAKES_INFINITIVE
    if (
        word in ("sure", "aware", "convinced", "certain", "confident", "surprised", "surprising", "true")
        and after[0].tag != "CC"
    ):
        return not after[0].tag.startswith(("NN", "JJ")) and after[0].form != "enough"
    return after[0].tag in ("IN", "TO") or after[0].form in WH_WORDS


def _opposite_participle(clause: Clause) -> Reading | None:
    """*has not been confirmed* gives *is unconfirmed*: an opposite is a state, so it loses the perfect."""
    word, after = clause.verb, tuple(token for part in clause.rest for token in part.tokens)
    opposite = PARTICIPLES.get(word) or antonyms().get(word)
    dummy = clause.subject.text == "it" and word in ("known", "confirmed")
    if opposite is None or "being" in clause.auxiliaries or not _can_follow(word, after, dummy=dummy):
        return None
    first = after[0].form if after else ""
    if (word == "expected" and first != "to") or first == "as" or (word == "included" and first == "in"):
        return None
    if clause.is_perfect and opposite.startswith("un"):
        if clause.modal:
            return None
        clause = clause.recast("", "VBD" if clause.is_past else "VBZ")
    if word in ("allowed", "permitted") and first not in ("to", "", "in", "on", "under", "by"):
        return None
    return Reading(replace(clause, verb=opposite).say(), _reason(word, opposite))


def _reason(word: str, opposite: str) -> str:
    return f"“not {word}” implies “{opposite}”"
