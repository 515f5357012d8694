"""What the model can say. The order of each list is part of the model format."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

VERB = "V"
_MODIFIERS = ("TMP", "LOC", "MNR", "ADV", "CAU", "PRP", "EXT", "DIR", "GOL", "COM", "PRD", "DIS", "MOD")
ROLES = (
    *(f"ARG{number}" for number in range(5)),
    *(f"ARGM-{name}" for name in _MODIFIERS),
    *("R-ARG0", "R-ARG1", "R-ARG2", "R-ARGM-LOC", "R-ARGM-TMP", "C-ARG1", "C-ARG2"),
)
FOCUS_LABELS = (*ROLES, VERB)
MOODS = ("assert", "question", "conditional", "imperative", "nonfinite")
# The corpora draw roles and scope differently, and sentences negated by an edit have rare foci more often,
# so the network is told whose conventions to follow. In use it follows the first.
CONVENTIONS = ("news", "propbank", "cd-sco", "edited")
PARTS_OF_SPEECH = tuple(
    "X PUNCT $ CC CD DT EX IN JJ JJR JJS MD NN NNP NNPS NNS PDT POS PRP PRP$ RB RBR RBS RP TO UH "
    "VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB".split()
)

# Tag 0 is outside any role; role i begins with tag 2i + 1 and goes on with tag 2i + 2.
ROLE_TAGS = 1 + 2 * len(ROLES)

WordRole = tuple[str, range]


def can_be_focus(label: str) -> bool:
    """A modal, a connective or a relative pronoun is never what a sentence denies."""
    return label not in ("ARGM-MOD", "ARGM-DIS", "ARGM-NEG") and not label.startswith("R-")


def allowed_role_steps() -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which tags may start a sentence (tags,), and which may follow which (before, after)."""
    tags = np.arange(ROLE_TAGS)
    opens = (tags == 0) | (tags % 2 == 1)
    return opens, opens[None, :] | (tags[:, None] == tags[None, :]) | (tags[:, None] == tags[None, :] - 1)


def roles_to_tags(roles: Sequence[WordRole], length: int) -> list[int]:
    tags = [0] * length
    for label, words in roles:
        begin = 2 * ROLES.index(label) + 1
        tags[words.start : words.stop] = [begin] + [begin + 1] * (len(words) - 1)
    return tags


def tags_to_roles(tags: Sequence[int]) -> list[WordRole]:
    roles: list[WordRole] = []
    for i, tag in enumerate(tags):
        if tag % 2:
            roles.append((ROLES[tag // 2], range(i, i + 1)))
        elif tag:
            label, words = roles[-1]
            roles[-1] = label, range(words.start, i + 1)
    return roles
