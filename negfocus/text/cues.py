"""Words that may negate a verb. Whether one does is for the model to say."""

import re
from collections.abc import Sequence

from negfocus.text.words import APOSTROPHES, BARE_CONTRACTED, Word, visible

_SINGLE = frozenset({"not", "never", "nor", "neither"})
_AFTER_AUXILIARY = "|".join(f"(?<={aux}nt)(?<![a-z]{aux}nt)" for aux in BARE_CONTRACTED.split("|"))
# Opening with a plain letter lets the search skip from one to the next.
_POSSIBLE = re.compile(
    rf"[nN](?i:(?:[{APOSTROPHES}]t|(?<![a-z]n)(?:ot|ever|or|either|o\s+longer)|ot(?<=cannot)|t(?![a-z])(?:{_AFTER_AUXILIARY}))"
    "(?![a-z]))"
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
