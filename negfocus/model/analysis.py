"""What the model says of one negated verb, in word positions. Alternatives and rows are both made from it."""

from dataclasses import dataclass

from negfocus.model.confidence import Evidence
from negfocus.model.config import ContextConfig
from negfocus.model.inputs import Floats, Ints
from negfocus.model.labels import WordRole
from negfocus.negation import Cue
from negfocus.text.passages import Mention, Passage
from negfocus.text.words import Word


@dataclass(frozen=True, slots=True)
class FocusChoice:
    """A whole role, or the verb under the label `V`, with the probability that it is the focus."""

    label: str
    words: range
    confidence: float


@dataclass(frozen=True, slots=True)
class Pointed:
    """The likeliest mention, how likely it is to overlap the right one, and whether that is enough to report."""

    mention: Mention
    probability: float
    is_reported: bool


@dataclass(frozen=True, slots=True, eq=False)
class Rewrite:
    """The edit tagger's output. Its words are those of `context_words`, and its numbers index the lists of `config`."""

    config: ContextConfig
    kinds: Floats  # (kinds,) probabilities; the edits are for the likeliest kind other than none
    actions: Floats  # (words, actions) probabilities
    insertions: Ints  # (words, few): the likeliest first
    insertion_probabilities: Floats  # (words, few)
    summary: Floats  # (size,): the negation in its passage, as one vector


@dataclass(frozen=True, slots=True)
class Analysis:
    """Every position indexes `words`, whose own offsets point into `sentence`.

    For a sentence longer than the encoder's window, `words` is only the window around the cue.
    """

    passage: Passage
    words: tuple[Word, ...]
    tags: tuple[str, ...]  # each word's predicted part of speech
    cue: Cue
    verb: int
    roles: tuple[WordRole, ...]  # in order; no role starts or ends with a comma, quote or bracket
    scope: frozenset[int]
    mood: str
    foci: tuple[FocusChoice, ...]  # the likeliest first
    evidence: Evidence | None = None  # what the confidences were made from
    speaker: Pointed | None = None  # this and the next two need a model with a context head
    instead: Pointed | None = None
    rewrite: Rewrite | None = None

    @property
    def sentence(self) -> str:
        return self.passage.sentence

    @property
    def focus(self) -> FocusChoice:
        return self.foci[0]
