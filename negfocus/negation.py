"""The core types: a cue, a role, an alternative, and the negation that holds them."""

from dataclasses import dataclass, fields
from typing import Any, Literal, get_args

from negfocus.spans import Span

CueKind = Literal["verbal", "argument", "approximate", "preposition", "lexical"]
CUE_KINDS: tuple[CueKind, ...] = get_args(CueKind)
Mood = Literal["assert", "question", "conditional", "imperative", "nonfinite"]
MOODS: tuple[Mood, ...] = get_args(Mood)


@dataclass(frozen=True, slots=True)
class Cue:
    """The negating word or words, by their positions among a sentence's words."""

    kind: CueKind
    words: range


@dataclass(frozen=True, slots=True)
class Role:
    """One PropBank argument of a verb. A corpus's roles go without their `text`."""

    label: str
    span: Span
    text: str = ""

    @property
    def start(self) -> int:
        return self.span.start

    @property
    def end(self) -> int:
        return self.span.end


@dataclass(frozen=True, slots=True)
class RunnerUp:
    """A focus that the model found less likely."""

    role: str
    text: str
    confidence: float


@dataclass(frozen=True, slots=True)
class Proposal:
    """One wording of an alternative. The probabilities are the judge's, and None until it has spoken."""

    text: str
    kind: str
    sources: tuple[str, ...]  # the proposers that wrote it
    reason: str
    is_plain: bool = False  # a documented pattern in a sentence of one short clause
    right: float | None = None
    informative: float | None = None  # if it is right


@dataclass(frozen=True, slots=True)
class Alternative:
    """`text` and `kind` are None where nothing affirmative is implied. `reason` says why, either way."""

    text: str | None
    kind: str | None
    reason: str
    confidence: float | None = None
    open_reading: str | None = None
    proposals: tuple[Proposal, ...] = ()  # the likeliest to be right first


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
    roles: tuple[Role, ...]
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
    cue_kind: CueKind = "verbal"
    speaker: str | None = None
    affirmative_confidence: float | None = None
    instead: str | None = None
    open_reading: str | None = None
    before: str | None = None
    after: str | None = None
    affirmative_reason: str = ""
    runners_up: tuple[RunnerUp, ...] = ()
    proposals: tuple[Proposal, ...] = ()

    def to_row(self) -> dict[str, Any]:
        """The columns, as plain values."""
        row = {name: getattr(self, name) for name in COLUMNS}
        row["roles"] = [{"label": r.label, "text": r.text, "start": r.start, "end": r.end} for r in self.roles]
        return row | {name: [{"start": s.start, "end": s.end} for s in row[name]] for name in ("scope", "focus")}


_EXPLANATIONS = ("affirmative_reason", "runners_up", "proposals")
COLUMNS = tuple(field.name for field in fields(Negation) if field.name not in _EXPLANATIONS)
