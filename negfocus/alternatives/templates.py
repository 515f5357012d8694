"""Proposals from the predicted roles. Every template that fits is heard."""

import re
from collections.abc import Iterator

from negfocus.alternatives.clause import Clause
from negfocus.alternatives.kinds.antonym import opposite
from negfocus.alternatives.kinds.open import asked, declined, known, other_than, regardless
from negfocus.alternatives.kinds.restricted import exception, fell_short, only, restricted
from negfocus.alternatives.kinds.scalar import scalar, scalar_subject
from negfocus.alternatives.kinds.temporal import ended, pending, preceded
from negfocus.alternatives.phrases import forms, read_tokens, spell, unquoted, words
from negfocus.model.analysis import Analysis
from negfocus.negation import Proposal

_TEMPLATES = (
    ("restricted", (exception, only)),
    ("temporal", (ended, preceded)),
    ("scalar", (scalar, scalar_subject)),
    ("restricted", (fell_short, restricted)),
    ("open", (known, regardless, other_than, asked, declined)),
    ("antonym", (opposite,)),
    ("temporal", (pending,)),
)
# A cue that is not verbal and the words after it, with what takes their place.
_OTHER_CUES = (
    (r"not all(?= (?:the|these|those|his|her|its|their|our) )", "some of", "scalar"),
    (r"not all", "some", "scalar"),
    (r"not many", "only a few", "scalar"),
    (r"(?:nobody|no one|no-one|nothing|none) (?:but|except(?: for)?|other than|apart from)", "only", "restricted"),
    (r"no more than", "at most", "scalar"),
    (r"no (?:less|fewer) than", "at least", "scalar"),
    (r"rarely|seldom", "only occasionally", "scalar"),
)


def from_clause(clause: Clause) -> Iterator[Proposal]:
    for kind, templates in _TEMPLATES:
        for template in templates:
            if reading := template(clause):
                yield Proposal(reading.text, kind, (template.__name__,), reading.reason)


def from_other_cue(analysis: Analysis) -> Iterator[Proposal]:
    tokens, start = read_tokens(analysis), analysis.cue.words.start
    inside = [analysis.verb, start, *(i for label, span in analysis.roles if label != "ARGM-DIS" for i in span)]
    for pattern, weaker, kind in _OTHER_CUES:
        if match := re.match(f"(?:{pattern})(?= )", forms(tokens[start:])):
            before, after = tokens[min(inside) : start], tokens[start + len(match.group().split()) : max(inside) + 1]
            if after:
                text = spell([unquoted(before), words(weaker), unquoted(after)])
                yield Proposal(text, kind, ("quantifier",), f"“{match.group()}” leaves “{weaker}”")
            return
