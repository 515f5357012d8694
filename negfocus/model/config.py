"""A model's shape. It is stored in the manifest, so a change here cannot make a stored model be misread."""

from dataclasses import dataclass
from typing import Any, Self

from negfocus.negation import CueKind


@dataclass(frozen=True, slots=True)
class ContextConfig:
    """The head that reads a whole passage, for the speaker, what holds instead, and the edits to an alternative."""

    size: int
    embedding: int  # of its own word pieces; 0 has the encoder read the neighbours, which only a teacher can afford
    most_words: tuple[int, ...]  # of each sentence of a passage; a longer one loses its middle
    kinds: tuple[str, ...]  # of alternative; the first is for none
    actions: tuple[str, ...]  # on a word
    insertions: tuple[str, ...]  # before a word; the first is empty


@dataclass(frozen=True, slots=True)
class Config:
    """The order of each list of labels is that of the network's outputs."""

    cue_kinds: tuple[CueKind, ...]
    roles: tuple[str, ...]
    moods: tuple[str, ...]
    parts_of_speech: tuple[str, ...]
    conventions: tuple[str, ...]  # corpora draw roles and scope differently; in use the network follows the first
    window: int  # word pieces that the encoder reads at once
    reach: int  # distances beyond this many words look alike
    verb_size: int
    frame_size: int
    focus_size: int
    context: ContextConfig | None

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        return cls(**_frozen(fields | {"context": fields["context"] and ContextConfig(**_frozen(fields["context"]))}))


def _frozen(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in fields.items()}


# What a manifest of format 1 leaves unsaid.
FORMAT_1 = Config(
    cue_kinds=("verbal",),
    roles=(
        *(f"ARG{number}" for number in range(5)),
        *(f"ARGM-{name}" for name in "TMP LOC MNR ADV CAU PRP EXT DIR GOL COM PRD DIS MOD".split()),
        *("R-ARG0", "R-ARG1", "R-ARG2", "R-ARGM-LOC", "R-ARGM-TMP", "C-ARG1", "C-ARG2"),
    ),
    moods=("assert", "question", "conditional", "imperative", "nonfinite"),
    parts_of_speech=tuple(
        "X PUNCT $ CC CD DT EX IN JJ JJR JJS MD NN NNP NNPS NNS PDT POS PRP PRP$ RB RBR RBS RP TO UH "
        "VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB".split()
    ),
    conventions=("news", "propbank", "cd-sco", "edited"),
    window=160,
    reach=24,
    verb_size=128,
    frame_size=320,
    focus_size=128,
    context=None,
)
