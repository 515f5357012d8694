"""What the model says of one negated verb, in word positions. Alternatives and rows are both made from it."""

from dataclasses import dataclass

from negfocus.model.confidence import Evidence
from negfocus.model.labels import WordRole
from negfocus.text.words import Word


@dataclass(frozen=True, slots=True)
class FocusChoice:
    """A whole role, or the verb under the label `V`, with the probability that it is the focus."""

    label: str
    words: range
    confidence: float


@dataclass(frozen=True, slots=True)
class Analysis:
    """Every position indexes `words`, whose own offsets point into `sentence`.

    For a sentence longer than the encoder's window, `words` is only the window around the cue.
    """

    sentence: str
    words: tuple[Word, ...]
    tags: tuple[str, ...]  # each word's predicted part of speech, from `PARTS_OF_SPEECH`
    cue: range
    verb: int
    roles: tuple[WordRole, ...]  # in order; no role starts or ends with a comma, quote or bracket
    scope: frozenset[int]
    mood: str
    foci: tuple[FocusChoice, ...]  # the likeliest first
    evidence: Evidence | None = None  # what the confidences were made from

    @property
    def focus(self) -> FocusChoice:
        return self.foci[0]
