"""A labelled sentence, whichever corpus it came from. What a corpus does not label is None."""

from collections.abc import Sequence
from dataclasses import dataclass

from negfocus.spans import Role, Span


@dataclass(frozen=True, slots=True)
class Frame:
    """One verb. It is negated if it has a cue, and its own focus if `focus` equals `verb`."""

    verb: Span
    cue: Span | None = None
    roles: tuple[Role, ...] | None = None
    scope: tuple[Span, ...] | None = None
    focus: Span | None = None
    mood: str | None = None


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


_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}


def lay_out(tokens: Sequence[str]) -> tuple[str, list[Span]]:
    """A treebank's tokens as one text, with the place of each."""
    tokens = [_BRACKETS.get(token, token) for token in tokens]
    spans, start = [], 0
    for token in tokens:
        spans.append(Span(start, start + len(token)))
        start += len(token) + 1
    return " ".join(tokens), spans
