"""The auxiliaries and adverbs around a cue, and the verb as it reads without them."""

from collections.abc import Sequence
from typing import NamedTuple

from negfocus.alternatives.clause import NoAlternative
from negfocus.alternatives.phrases import Phrase
from negfocus.alternatives.verbs import AUXILIARIES, MODALS, inflect, lemma_of, tags_of
from negfocus.model.analysis import Analysis

_IN_FULL = {"'re": "are", "'m": "am", "'ve": "have", "'ll": "will", "'s": "is", "'d": "would"}
_DO_SUPPORT = {"do": "VBP", "does": "VBZ", "did": "VBD"}
_BE_TAGS = {"am": "VBP", "are": "VBP", "is": "VBZ", "was": "VBD", "were": "VBD", "be": "VB", "been": "VBN"}
_UNREAD = "the words around the verb do not form a clause"


class VerbGroup(NamedTuple):
    span: range  # from the first auxiliary or the cue to the verb or the cue
    passed_over: range  # earlier verbs under the same cue, with their roles
    adverbs: tuple[int, ...]  # inside the span and in no role
    auxiliaries: tuple[str, ...]
    verb: str
    lemma: str
    form: str


def read_verb_group(analysis: Analysis, tokens: Phrase, others: Sequence[Analysis]) -> VerbGroup:
    cue, verb = analysis.cue.words, analysis.verb
    labels = {i: label for label, span in analysis.roles if label != "ARGM-MOD" for i in span}
    start = min(cue.start, verb)
    if tokens[cue.start].form not in ("nor", "neither") or (start and tokens[start - 1].form in AUXILIARIES):
        for i in reversed(range(start)):
            if tokens[i].form in AUXILIARIES and i not in labels and tokens[i].tag not in ("POS", "NN"):
                start = i
            elif not (tokens[i].tag == "RB" or tokens[i].form == '"' or labels.get(i, "").startswith("ARGM")):
                break
    span = range(start, max(cue.stop, verb + 1))
    passed_over = _earlier_conjuncts(analysis, tokens, others)
    auxiliaries, adverbs = [], []
    for i in span:
        if i in cue or i == verb or i in labels or i in passed_over or tokens[i].form in ('"', ","):
            continue
        if tokens[i].form in AUXILIARIES and i < verb:
            auxiliaries.append(tokens[i].form)
        elif tokens[i].tag == "RB":
            adverbs.append(i)
        else:
            raise NoAlternative(_UNREAD)
    if tokens[cue.start].form == "not" and cue.start == start:
        raise NoAlternative("the verb has no tense")
    if tokens[max(cue.start - 1, 0)].text.lower() == "ai":
        raise NoAlternative("“ain't” does not show the tense")
    return VerbGroup(span, passed_over, tuple(adverbs), *_affirm(auxiliaries, tokens[verb].form, tokens[verb].tag))


def _earlier_conjuncts(analysis: Analysis, tokens: Phrase, others: Sequence[Analysis]) -> range:
    verb = analysis.verb
    first = min((other.verb for other in others if other.cue.words == analysis.cue.words), default=verb)
    if not analysis.cue.words.stop <= first < verb:
        return range(0)
    if tokens[verb - 1].form not in ("or", "nor", ",") or not tags_of(tokens[first].form) & tags_of(tokens[verb].form):
        raise NoAlternative("the cue may not reach this verb")
    return range(first, verb)


def _affirm(written: list[str], verb: str, tag: str) -> tuple[tuple[str, ...], str, str, str]:
    """The auxiliaries, verb, lemma and tag of the affirmative: *did pay* gives (), *paid*, *pay*, VBD."""
    auxiliaries = [_IN_FULL.get(word, word) for word in written]
    verb = _IN_FULL.get(verb, verb)
    if not verb.replace("-", "").isalpha() or verb.endswith("-"):
        raise NoAlternative(_UNREAD)
    possible = {_BE_TAGS[verb]} if verb in _BE_TAGS else tags_of(verb) or {tag}
    if written[:1] == ["'s"] and [*written, verb][1] in ("been", "got", "had", "happened", "come", "become"):
        auxiliaries[0] = "has"
    if written[:1] == ["'d"] and (written[1:2] == ["been"] or (len(written) == 1 and "VB" not in possible)):
        auxiliaries[0] = "had"
    if auxiliaries and auxiliaries[0] in ("be", "been", "being", "having"):
        raise NoAlternative("the verb has no tense")
    if any(word in MODALS or word in _DO_SUPPORT or word in ("is", "are", "was", "has") for word in auxiliaries[1:]):
        raise NoAlternative(_UNREAD)
    fitting = [form for form in (tag, *sorted(possible)) if form in possible and form in _forms_after(auxiliaries)]
    if not fitting:
        raise NoAlternative(_UNREAD)
    form, lemma = fitting[0], lemma_of(verb, bare=fitting[0] in ("VB", "VBP"))
    if auxiliaries and auxiliaries[0] in _DO_SUPPORT:
        if len(auxiliaries) > 1 or lemma == "be":
            raise NoAlternative(_UNREAD)
        if lemma == "lie" and auxiliaries == ["did"]:
            raise NoAlternative("the past of “lie” depends on its sense")
        form = _DO_SUPPORT[auxiliaries.pop()]
        verb = inflect(lemma, form)
    return tuple(auxiliaries), verb, lemma, form


def _forms_after(auxiliaries: list[str]) -> tuple[str, ...]:
    if not auxiliaries:
        return ("VBD", "VBZ", "VBP")
    return {"be": ("VBN", "VBG"), "have": ("VBN",)}.get(AUXILIARIES[auxiliaries[-1]], ("VB",))
