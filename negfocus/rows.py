"""An analysis, which counts in words, as a negation, which quotes its sentence."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from negfocus.alternatives import verb_lemma
from negfocus.model.analysis import Analysis, Pointed
from negfocus.negation import Alternative, Negation, Role, RunnerUp
from negfocus.spans import Span, join
from negfocus.text.passages import NEXT, OWN, PREVIOUS, Article, Passage
from negfocus.text.repair import Repaired

_PAIRS = {"(": ")", "[": "]", "“": "”", "‘": "’", '"': '"'}
_CLOSERS = frozenset(_PAIRS.values())


@dataclass(frozen=True, slots=True)
class Setting:
    """Where a passage stands in its text. The passage is repaired, and a row quotes the text untouched."""

    start: int = 0  # of its own sentence
    turn: str | None = None  # the label of the interview turn that it is in
    repaired: Repaired | None = field(default=None, repr=False)  # only of a text that was damaged
    spans: tuple[Span | None, ...] = ()  # of the passage's sentences in `repaired.text`

    @classmethod
    def of(cls, article: Article, place: int, repaired: Repaired) -> "Setting":
        own, turn = article.spans[place], article.turns[place]
        if not repaired.changed:
            return cls(own.start, turn)
        if turn and (at := repaired.text.rfind(turn, 0, own.end)) >= 0:
            turn = repaired.source(Span(at, at + len(turn))).of(repaired.untouched)
        spans = tuple(None if one is None else article.spans[one] for one in article.around(place))
        return cls(repaired.source(own).start, turn, repaired, spans)

    def sentence(self, passage: Passage, place: int = OWN) -> str:
        if self.repaired and (span := self.spans[place]):
            return self.repaired.source(span).of(self.repaired.untouched)
        return passage.sentences[place]

    def source(self, span: Span, place: int = OWN) -> Span:
        """A span of one of the passage's sentences, as a span of `sentence`."""
        if not self.repaired or not (whole := self.spans[place]):
            return span
        start = self.repaired.source(whole).start
        found = self.repaired.source(Span(whole.start + span.start, whole.start + span.end))
        return Span(found.start - start, found.end - start)


def to_negation(analysis: Analysis, alternative: Alternative, setting: Setting, version: str) -> Negation:
    def span_of(words: range) -> Span:
        return setting.source(_span(analysis, words))

    sentence, focus = setting.sentence(analysis.passage), analysis.focus
    cue, verb = span_of(analysis.cue.words), setting.source(analysis.words[analysis.verb].span)
    roles = [Role(label, span := span_of(words), span.of(sentence)) for label, words in analysis.roles]
    scope = tuple(map(span_of, scope_runs(analysis)))
    focused = span_of(focus.words)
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
        speaker=(_quoted(analysis, analysis.speaker, setting) or setting.turn) if analysis.speaker else None,
        instead=_quoted(analysis, analysis.instead, setting),
        affirmative=alternative.text,
        affirmative_kind=alternative.kind,
        affirmative_confidence=alternative.confidence,
        affirmative_reason=alternative.reason,
        open_reading=alternative.open_reading,
        before=setting.sentence(analysis.passage, PREVIOUS) or None,
        after=setting.sentence(analysis.passage, NEXT) or None,
        model_version=version,
        proposals=alternative.proposals,
        runners_up=tuple(
            RunnerUp(other.label, span_of(other.words).of(sentence), other.confidence) for other in analysis.foci[1:]
        ),
    )


def _quoted(analysis: Analysis, pointed: Pointed | None, setting: Setting) -> str | None:
    if not pointed or not pointed.is_reported:
        return None
    place, span = pointed.mention
    return setting.source(span, place).of(setting.sentence(analysis.passage, place))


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
