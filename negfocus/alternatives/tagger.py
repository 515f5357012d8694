"""Proposals from the network's edit tagger: its likeliest edits, and those that are nearly as likely."""

from collections.abc import Iterator, Sequence

import numpy as np

from negfocus.alternatives.edits import DELETE, Edit, apply_edits
from negfocus.alternatives.phrases import FINITE
from negfocus.alternatives.verbs import AUXILIARIES, tags_of
from negfocus.model.analysis import Analysis, Rewrite
from negfocus.model.context import context_words
from negfocus.negation import Proposal
from negfocus.text.words import split_words

_LEAST_ODDS = 0.15  # that there is an alternative at all
_MOST_MISTAKES = 2.5  # that the tagger expects to make among the words
# The tagger decides each word alone. So its words are also read with a cost on each cut, which keeps phrases whole,
# and with a bonus for an insertion, whose odds it spreads over neighbouring words.
_READINGS = {"tagger": (0.0, 1.0), "tagger-whole": (1.5, 1.0), "tagger-bold": (1.0, 4.0)}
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
    readings = {source: tuple(decode(rewrite, cut, bonus)) for source, (cut, bonus) in _READINGS.items()}
    for edits in dict.fromkeys(readings.values()):
        text = apply_edits(analysis.passage, words, edits)
        if text and _has_subject_and_verb(text):
            yield Proposal(text, kind, tuple(name for name in readings if readings[name] == edits), _REASONS[kind])


def _has_subject_and_verb(text: str) -> bool:
    first, *others = (word.form.lower() for word in split_words(text))
    return first not in AUXILIARIES and any(form in AUXILIARIES or tags_of(form) & FINITE for form in others)


def likeliest_end(analysis: Analysis, place: int, ends: Sequence[int]) -> int:
    """Of these offsets into one sentence of the passage, the one up to which the tagger would keep the words."""
    if not (rewrite := analysis.rewrite):
        return ends[0]
    pairs = zip(context_words(analysis.passage, analysis.words, rewrite.config), _gains(rewrite), strict=True)
    gains = [(word.end, gain) for (own, word), gain in pairs if own == place]
    return max(ends, key=lambda end: sum(gain for stop, gain in gains if stop <= end))


def _gains(rewrite: Rewrite) -> list[float]:
    """The log odds that each word is kept."""
    dropped = np.clip(rewrite.actions[:, rewrite.config.actions.index(DELETE)].astype(float), 1e-6, 1 - 1e-6)
    return list(np.log((1 - dropped) / dropped).tolist())


def decode(rewrite: Rewrite, cut: float, bonus: float) -> list[Edit]:
    """The likeliest edits when each change between keeping and deleting costs `cut`, in log odds."""
    config, deleting = rewrite.config, rewrite.config.actions.index(DELETE)
    lead, leads = -cut, []  # of the best path that keeps a word over the best that deletes it
    for gain in _gains(rewrite):
        lead = min(max(lead, -cut), cut) + gain
        leads.append(lead)
    kept = [False]
    for lead in reversed(leads):
        kept.append(lead > (-cut if kept[-1] else cut))
    actions = np.where(np.arange(len(config.actions)) == deleting, -1, rewrite.actions).argmax(axis=1)
    choice = (rewrite.insertion_probabilities * np.where(rewrite.insertions > 0, bonus, 1)).argmax(axis=1)
    phrases = rewrite.insertions[np.arange(len(choice)), choice]
    return [
        Edit(config.actions[action] if keeps else DELETE, config.insertions[phrase])
        for keeps, action, phrase in zip(kept[:0:-1], actions.tolist(), phrases.tolist(), strict=True)
    ]
