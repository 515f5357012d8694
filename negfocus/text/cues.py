"""Words that may negate a verb. Whether one does is for the model to say."""

import re
from collections.abc import Sequence

from negfocus.text.words import APOSTROPHES, BARE_CONTRACTED, Word, visible

_SINGLE = frozenset({"not", "never", "nor", "neither"})
_POSSIBLE = re.compile(
    rf"n[{APOSTROPHES}]t(?![a-z])|(?<![a-z])(?:not|never|nor|neither|no\s+longer|cannot|(?:{BARE_CONTRACTED})nt)(?![a-z])",
    re.IGNORECASE,
)


def may_negate(text: str) -> bool:
    """A quick test that is true of every text in which `find_cues` finds something."""
    return _POSSIBLE.search(visible(text)) is not None


def find_cues(words: Sequence[Word]) -> list[range]:
    """The word positions of each possible cue."""
    forms = [word.form.lower() for word in words]
    return [
        range(i, i + 1 + (form == "no"))
        for i, form in enumerate(forms)
        if form in _SINGLE or (form == "no" and forms[i + 1 : i + 2] == ["longer"])
    ]
