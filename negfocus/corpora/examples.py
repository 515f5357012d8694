"""A labelled sentence, whichever corpus it came from. What a corpus does not label is None."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from negfocus.negation import CueKind, Role
from negfocus.spans import Span
from negfocus.text.passages import NEXT, PREVIOUS, Mention, Passage, passage_of


class Wording(NamedTuple):
    """A labelled alternative."""

    text: str
    kind: str


class Verdict(NamedTuple):
    """What a reader made of one wording of the alternative for a negated verb."""

    verb: Span
    text: str
    right: bool
    informative: bool


@dataclass(frozen=True, slots=True)
class Frame:
    """One verb. It is negated if it has a cue, and its own focus if `focus` equals `verb`."""

    verb: Span
    cue: Span | None = None
    roles: tuple[Role, ...] | None = None
    scope: tuple[Span, ...] | None = None
    focus: Span | None = None
    mood: str | None = None
    cue_words: tuple[Span, ...] = ()  # in CD-SCO, where a cue may have a gap: its words, of which `cue` is the first
    focus_words: tuple[Span, ...] = ()  # in PB-FOC, where a focus may cross roles: the very words that are marked
    cue_kind: CueKind = "verbal"
    mentions: Mapping[str, Mention | None] = field(
        default_factory=dict, hash=False
    )  # "speaker", "instead", if labelled
    alternative: Wording | None = None
    alternative_odds: float | None = None  # that there is one: 0 or 1 but from a teacher, and None if not labelled
    focus_odds: tuple[tuple[Span, float], ...] = ()  # a teacher's


@dataclass(frozen=True, slots=True)
class Syntax:
    """One word's Penn Treebank tag, and its head's place and relation in a dependency tree."""

    word: Span
    tag: str
    head: Span | None = None
    relation: str | None = None


@dataclass(frozen=True, slots=True)
class Example:
    """`settled_cues` are the cues whose verbs are all among `frames`: one with no frame negates no verb."""

    text: str
    frames: tuple[Frame, ...]
    settled_cues: tuple[Span, ...] = ()
    syntax: tuple[Syntax, ...] = ()
    convention: str = "news"
    previous: str = ""  # the sentences on either side
    next: str = ""
    tokens: tuple[Span, ...] = ()  # the corpus's own, where its scores count them
    in_article: Passage | None = None
    verdicts: tuple[Verdict, ...] = ()

    @classmethod
    def of(cls, passage: Passage, frames: tuple[Frame, ...], settled_cues: tuple[Span, ...], convention: str) -> Self:
        before, after = passage.sentences[PREVIOUS], passage.sentences[NEXT]
        return cls(passage.sentence, frames, settled_cues, (), convention, before, after, (), passage)

    @property
    def passage(self) -> Passage:
        return self.in_article or passage_of(self.text, self.previous, self.next)
