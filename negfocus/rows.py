"""An analysis, which counts in words, as a negation, which quotes its sentence."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from negfocus.alternatives import verb_lemma
from negfocus.model.analysis import Analysis, Pointed
from negfocus.negation import Alternative, Negation, Role, RunnerUp
from negfocus.spans import Span, join
from negfocus.text.passages import NEXT, PREVIOUS

_PAIRS = {"(": ")", "[": "]", "“": "”", "‘": "’", '"': '"'}
_CLOSERS = frozenset(_PAIRS.values())


@dataclass(frozen=True, slots=True)
class Setting:
    """Where a passage stands in its text."""

    start: int = 0  # of its own sentence
    turn: str | None = None  # the label of the interview turn that it is in


def to_negation(analysis: Analysis, alternative: Alternative, setting: Setting, version: str) -> Negation:
    sentence, focus = analysis.sentence, analysis.focus
    cue, verb = _span(analysis, analysis.cue.words), analysis.words[analysis.verb].span
    roles = [Role(label, span := _span(analysis, words), span.of(sentence)) for label, words in analysis.roles]
    scope = tuple(_span(analysis, words) for words in scope_runs(analysis))
    focused = _span(analysis, focus.words)
    subjects = [role.text for role in roles if role.span < verb and role.label.removeprefix("ARG").isdigit()]
    return Negation(
        sentence=sentence,
        sentence_start=setting.start,
        cue=cue.of(sentence),
        cue_start=cue.start,
        cue_end=cue.end,
        cue_kind=analysis.cue.kind,
        verb=verb.of(sentence),
        verb_lemma=verb_lemma(analysis),
        verb_start=verb.start,
        verb_end=verb.end,
        roles=tuple(roles),
        scope=scope,
        scope_text=join(scope, sentence),
        focus=(focused,),
        focus_text=focused.of(sentence),
        focus_role=focus.label,
        focus_confidence=focus.confidence,
        mood=analysis.mood,
        subject=subjects[-1] if subjects else None,
        speaker=(_quoted(analysis, analysis.speaker) or setting.turn) if analysis.speaker else None,
        instead=_quoted(analysis, analysis.instead),
        affirmative=alternative.text,
        affirmative_kind=alternative.kind,
        affirmative_confidence=alternative.confidence,
        affirmative_reason=alternative.reason,
        open_reading=alternative.open_reading,
        before=analysis.passage.sentences[PREVIOUS] or None,
        after=analysis.passage.sentences[NEXT] or None,
        model_version=version,
        runners_up=tuple(
            RunnerUp(other.label, _span(analysis, other.words).of(sentence), other.confidence)
            for other in analysis.foci[1:]
        ),
    )


def _quoted(analysis: Analysis, pointed: Pointed | None) -> str | None:
    return pointed.mention.of(analysis.passage) if pointed and pointed.is_reported else None


def scope_runs(analysis: Analysis) -> Iterator[range]:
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
