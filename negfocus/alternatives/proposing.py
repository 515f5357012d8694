"""Every wording that any proposer has for one negation."""

import re
from collections.abc import Sequence
from dataclasses import replace

from negfocus.alternatives.clause import NoAlternative
from negfocus.alternatives.instead import from_instead
from negfocus.alternatives.phrases import FINITE
from negfocus.alternatives.polarity import without_asides
from negfocus.alternatives.reader import read_clause
from negfocus.alternatives.tagger import from_tagger
from negfocus.alternatives.templates import from_clause, from_other_cue
from negfocus.model.analysis import Analysis
from negfocus.negation import Proposal

_DOCUMENTED = frozenset("exception fell_short ended scalar swap quantifier known other_than opposite pending".split())
# It stops short, runs on into another sentence, asks, or ends an aside badly.
_BROKEN = re.compile(
    r" (?:an?|the|and|of|who|is|was|are|were|do|does|did|will|would|can|could|should|has|have|be|Mrs?|Ms|Dr)\W+$"
    r"|[a-z]{3}\. [A-Z]|\?|\w-- "
)


def propose(analysis: Analysis, others: Sequence[Analysis]) -> tuple[list[Proposal], str | None]:
    """The proposals, and why the templates could not read the clause, if so."""
    clause = refusal = None
    try:
        clause = without_asides(read_clause(analysis, others)) if analysis.cue.kind == "verbal" else None
    except NoAlternative as error:
        refusal = str(error)
    merged: dict[str, Proposal] = {}
    templates = from_clause(clause) if clause else () if refusal else from_other_cue(analysis)
    for one in (*templates, *from_instead(analysis, clause), *from_tagger(analysis)):
        if _BROKEN.search(one.text):
            continue
        first = merged.setdefault(gist(one.text), one)
        sources = tuple(dict.fromkeys((*first.sources, *one.sources)))
        text = first.text.upper() if analysis.sentence.isupper() else first.text
        plain = is_one_short_clause(analysis) and not _DOCUMENTED.isdisjoint(sources)
        merged[gist(one.text)] = replace(first, text=text, sources=sources, is_plain=plain)
    return list(merged.values()), refusal


def is_one_short_clause(analysis: Analysis) -> bool:
    """There, little can be misread."""
    early = any(tag in FINITE for tag in analysis.tags[: max(analysis.cue.words.start - 1, 0)])
    return len(analysis.words) <= 14 and not early and min(analysis.scope, default=0) <= 2


def gist(text: str) -> str:
    """What two spellings of one wording have in common."""
    return " ".join(re.findall(r"\w+", text.lower()))
