"""A denied degree of a quality. "Not hot" is not "cold", but it is at most warm."""

from negfocus.alternatives.clause import Clause, Reading
from negfocus.alternatives.kinds.antonym import paraphrasable
from negfocus.alternatives.phrases import NOUNS, PREPOSITIONS, Phrase, forms, has_tag, words

# For a quality, the bound that is left and the neighbouring point on its scale.
_BOUNDS = {
    "easy": ("at least", "somewhat difficult"),
    "simple": ("at least", "somewhat complicated"),
    "straightforward": ("at least", "somewhat complicated"),
    "cheap": ("at least", "somewhat costly"),
    "bad": ("at least", "passable"),
    "cold": ("at least", "mild"),
    "good": ("at best", "mediocre"),
    "great": ("at best", "middling"),
    "hot": ("at most", "warm"),
    "big": ("at most", "modest"),
    "large": ("at most", "modest"),
    "high": ("at most", "moderate"),
    "difficult": ("at most", "slightly difficult"),
    "complicated": ("at most", "slightly complicated"),
}
_STRONG = ("very", "particularly", "especially", "that", "all that", "terribly")


def gradable(clause: Clause) -> Reading | None:
    plain = paraphrasable(clause, always=True) if clause.lemma == "be" else None
    if plain is None or not plain.rest or clause.modal in ("can", "could", "should") or clause.subject.text == "there":
        return None
    complement = plain.rest[0]
    weaker = _weaker(complement.tokens) if complement.is_argument else None
    if weaker is None:
        return None
    return Reading(plain.swap(complement, complement.saying(weaker)).say(), "denying a degree leaves a lower one")


def _weaker(phrase: Phrase) -> Phrase | None:
    first, second = phrase[0], phrase[1] if len(phrase) > 1 else None
    if second is None or second.tag in PREPOSITIONS:
        return words(" ".join(_BOUNDS[first.form])) + phrase[1:] if first.form in _BOUNDS else None
    if first.tag == "JJ" and second.form == "enough":
        return words("insufficiently") + phrase[:1] + phrase[2:]
    if first.form in _STRONG and second.tag == "JJ" and not has_tag(phrase[2:3], NOUNS | {"DT", "CC"}):
        return words("at most moderately") + phrase[1:] if second.form not in ("many", "much") else None
    if first.form in ("a", "an") and second.form in _BOUNDS and has_tag(phrase[2:3], frozenset({"NN", "NNS"})):
        bound, quality = _BOUNDS[second.form]
        return words(f"{bound} a {quality}") + phrase[2:]
    if forms(phrase[:2]) == "the only" and len(phrase) > 2 and phrase[2].tag == "NN":
        return words("just one") + phrase[2:]
    return None
