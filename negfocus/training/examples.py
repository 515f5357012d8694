"""A labelled sentence, whichever corpus it came from. What a corpus does not label is None."""

from dataclasses import dataclass

from negfocus.spans import Role, Span
from negfocus.text.neighbours import Neighbours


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

    @property
    def neighbours(self) -> Neighbours:
        return self.previous, self.next
