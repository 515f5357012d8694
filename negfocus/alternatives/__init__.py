"""What a negation leaves affirmed."""

from collections.abc import Sequence

from negfocus.alternatives.clause import NoAlternative
from negfocus.alternatives.kinds.antonym import opposite_quality
from negfocus.alternatives.kinds.antonym_modals import avoidance, exemption, inability
from negfocus.alternatives.kinds.antonym_verbs import opposite_verb, shortfall
from negfocus.alternatives.kinds.contrast import contrast
from negfocus.alternatives.kinds.gradable import gradable
from negfocus.alternatives.kinds.open import left_open
from negfocus.alternatives.kinds.restricted import exception, restricted
from negfocus.alternatives.kinds.scalar import scalar, scalar_subject
from negfocus.alternatives.kinds.temporal import ended, pending, preceded
from negfocus.alternatives.phrases import plain_form
from negfocus.alternatives.polarity import without_asides
from negfocus.alternatives.reader import read_clause
from negfocus.alternatives.verbs import lemma_of
from negfocus.model.analysis import Analysis
from negfocus.negation import Alternative

__all__ = ["find_alternative", "verb_lemma"]

# The first rule that applies wins: what the sentence spells out, then what its focus implies, then a paraphrase.
_RULES = (
    ("contrast", contrast),
    ("restricted", exception),
    ("temporal", ended),
    ("scalar", scalar),
    ("scalar", scalar_subject),
    ("restricted", restricted),
    ("antonym", opposite_quality),
    ("antonym", shortfall),
    ("antonym", opposite_verb),
    ("antonym", inability),
    ("antonym", exemption),
    ("antonym", avoidance),
    ("temporal", pending),
    ("temporal", preceded),
    ("scalar", gradable),
)
_UNASSERTED = {
    "question": "a question asserts nothing",
    "conditional": "a condition asserts nothing",
    "imperative": "a command asserts nothing",
    "nonfinite": "an infinitive or a gerund asserts nothing",
}


def find_alternative(analysis: Analysis, others: Sequence[Analysis] = ()) -> Alternative:
    """The most specific statement that the sentence supports. `others` are the same sentence's other negations."""
    if analysis.mood in _UNASSERTED:
        return Alternative(None, None, _UNASSERTED[analysis.mood])
    if analysis.cue.kind != "verbal":
        return Alternative(None, None, "the cue is not verbal")
    try:
        clause = without_asides(read_clause(analysis, others))
        readings = ((kind, reading) for kind, rule in _RULES if (reading := rule(clause)))
        kind, (text, reason) = next(readings, None) or ("open", left_open(clause))
    except NoAlternative as refusal:
        return Alternative(None, None, str(refusal))
    return Alternative(text.upper() if analysis.sentence.isupper() else text, kind, reason)


def verb_lemma(analysis: Analysis) -> str:
    """The negated verb's dictionary form, in lower case."""
    form = plain_form(analysis.words[analysis.verb])
    return lemma_of(form, bare=analysis.tags[analysis.verb] in ("VB", "VBP"))
