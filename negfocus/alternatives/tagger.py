"""The proposal of the network's edit tagger."""

from collections.abc import Iterator

from negfocus.alternatives.edits import apply_edits, likeliest_edits
from negfocus.alternatives.phrases import FINITE
from negfocus.alternatives.verbs import AUXILIARIES, tags_of
from negfocus.model.analysis import Analysis
from negfocus.model.context import context_words
from negfocus.negation import Proposal
from negfocus.text.words import split_words

_LEAST_ODDS = 0.3  # that there is an alternative at all
_MOST_MISTAKES = 2.5  # that the tagger expects to make among the words
_REASONS = {
    "contrast": "the text says what holds instead",
    "temporal": "what is denied of one time holds of another",
    "scalar": "denying a degree leaves a lower one",
    "restricted": "the denial only limits the event",
    "open": "the rest of the clause is taken for granted",
}


def from_tagger(analysis: Analysis) -> Iterator[Proposal]:
    rewrite = analysis.rewrite
    if not rewrite or 1 - rewrite.kinds[0] < _LEAST_ODDS:
        return
    if (1 - rewrite.actions.max(axis=1)).sum() > _MOST_MISTAKES:
        return
    kind = rewrite.config.kinds[1 + rewrite.kinds[1:].argmax()]
    words = context_words(analysis.passage, analysis.words, rewrite.config)
    text = apply_edits(analysis.passage, words, likeliest_edits(rewrite)[0])
    if text and _has_subject_and_verb(text):
        yield Proposal(text, kind, ("tagger",), _REASONS[kind])


def _has_subject_and_verb(text: str) -> bool:
    first, *others = (word.form.lower() for word in split_words(text))
    return first not in AUXILIARIES and any(form in AUXILIARIES or tags_of(form) & FINITE for form in others)
