"""Roles as BIO tags. Tag 0 is outside any role; role i of `labels` begins with tag 2i + 1 and goes on with 2i + 2."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

VERB = "V"
WordRole = tuple[str, range]  # a role in word positions


def can_be_focus(label: str) -> bool:
    """A modal, a connective or a relative pronoun is never what a sentence denies."""
    return label not in ("ARGM-MOD", "ARGM-DIS", "ARGM-NEG") and not label.startswith("R-")


def focus_candidates(verb: int, roles: Sequence[WordRole]) -> list[WordRole]:
    """The verb, then each whole role that can be a focus."""
    return [(VERB, range(verb, verb + 1)), *(role for role in roles if can_be_focus(role[0]))]


def allowed_role_steps(tag_count: int) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which tags may start a sentence (tags,), and which may follow which (before, after)."""
    tags = np.arange(tag_count)
    opens = (tags == 0) | (tags % 2 == 1)
    return opens, opens[None, :] | (tags[:, None] == tags[None, :]) | (tags[:, None] == tags[None, :] - 1)


def roles_to_tags(roles: Sequence[WordRole], length: int, labels: Sequence[str]) -> list[int]:
    tags = [0] * length
    for label, words in roles:
        begin = 2 * labels.index(label) + 1
        tags[words.start : words.stop] = [begin] + [begin + 1] * (len(words) - 1)
    return tags


def tags_to_roles(tags: Sequence[int], labels: Sequence[str]) -> list[WordRole]:
    roles: list[WordRole] = []
    for i, tag in enumerate(tags):
        if tag % 2:
            roles.append((labels[tag // 2], range(i, i + 1)))
        elif tag:
            label, words = roles[-1]
            roles[-1] = label, range(words.start, i + 1)
    return roles
