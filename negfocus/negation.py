"""The result that users see. Its fields are the dataset's columns of the same names."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Self

from negfocus.alternatives import Alternative
from negfocus.analysis import Analysis
from negfocus.spans import Span, join

_PAIRS = {"(": ")", "[": "]", "“": "”", "‘": "’", '"': '"'}
_CLOSERS = frozenset(_PAIRS.values())


@dataclass(frozen=True, slots=True)
class Argument:
    """One PropBank role of the negated verb."""

    label: str
    text: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class RunnerUp:
    """A focus that the model found less likely."""

    role: str
    text: str
    confidence: float


@dataclass(frozen=True, slots=True)
class Negation:
    """One negated verb. Spans are code points of `sentence`, which starts at `sentence_start` in the text."""

    sentence: str
    sentence_start: int
    cue: str
    cue_start: int
    cue_end: int
    verb: str
    verb_lemma: str
    verb_start: int
    verb_end: int
    roles: tuple[Argument, ...]
    scope: tuple[Span, ...]
    scope_text: str
    focus: tuple[Span, ...]
    focus_text: str
    focus_role: str
    focus_confidence: float
    mood: str
    affirmative: str | None
    affirmative_kind: str | None
    model_version: str
    subject: str | None  # the last numbered argument before the verb: ARG0 mostly, ARG1 for "be" and passives
    affirmative_reason: str  # this and the next explain a result, and are not columns
    runners_up: tuple[RunnerUp, ...]

    @classmethod
    def _from(cls, analysis: Analysis, start: int, lemma: str, alternative: Alternative, version: str) -> Self:
        sentence, focus = analysis.sentence, analysis.focus
        cue, verb = _span(analysis, analysis.cue), analysis.words[analysis.verb].span
        roles = [(label, _span(analysis, words)) for label, words in analysis.roles]
        scope = tuple(_span(analysis, words) for words in _runs(analysis))
        focused = _span(analysis, focus.words)
        before = [span for label, span in roles if span < verb and label.removeprefix("ARG").isdigit()]
        return cls(
            sentence=sentence,
            sentence_start=start,
            cue=cue.of(sentence),
            cue_start=cue.start,
            cue_end=cue.end,
            verb=verb.of(sentence),
            verb_lemma=lemma,
            verb_start=verb.start,
            verb_end=verb.end,
            roles=tuple(Argument(label, span.of(sentence), span.start, span.end) for label, span in roles),
            scope=scope,
            scope_text=join(scope, sentence),
            focus=(focused,),
            focus_text=focused.of(sentence),
            focus_role=focus.label,
            focus_confidence=focus.confidence,
            mood=analysis.mood,
            affirmative=alternative.text,
            affirmative_kind=alternative.kind,
            model_version=version,
            subject=before[-1].of(sentence) if before else None,
            affirmative_reason=alternative.reason,
            runners_up=tuple(
                RunnerUp(other.label, _span(analysis, other.words).of(sentence), other.confidence)
                for other in analysis.foci[1:]
            ),
        )

    def _repr_html_(self) -> str:
        from negfocus.display.html import negation_html

        return negation_html(self)

    def to_row(self) -> dict[str, Any]:
        """The columns, as plain values."""
        row = _fields(self)
        del row["affirmative_reason"], row["runners_up"]
        return row | {name: list(map(_fields, row[name])) for name in ("roles", "scope", "focus")}


def _fields(item: Any) -> dict[str, Any]:
    """Several times as fast as `dataclasses.asdict`, which copies every value."""
    return {name: getattr(item, name) for name in item.__slots__}


def _runs(analysis: Analysis) -> Iterator[range]:
    """The scope's unbroken stretches, without the punctuation at their edges."""
    for inside, run in groupby(range(len(analysis.words)), analysis.scope.__contains__):
        kept = [i for i in run if inside and not analysis.words[i].is_punctuation]
        if kept:
            yield range(kept[0], kept[-1] + 1)


def _span(analysis: Analysis, words: range) -> Span:
    """The words' place, widened to take in the other half of a bracket or quotation mark among them."""
    text, start, end = analysis.sentence, analysis.words[words[0]].start, analysis.words[words[-1]].end
    if text[start - 1 : start] not in _PAIRS and text[end : end + 1] not in _CLOSERS:
        return Span(start, end)
    for opener, closer in _PAIRS.items():
        opened, closed = text.count(opener, start, end), text.count(closer, start, end)
        odd = opener == closer and opened % 2 == 1
        if (odd or opened > closed) and text[end : end + 1] == closer:
            end += 1
        elif (odd or closed > opened) and opener != "‘" and text[start - 1 : start] == opener:
            start -= 1
    return Span(start, end)
