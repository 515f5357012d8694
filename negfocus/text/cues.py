"""Words that may negate a verb. Whether one does is for the model to say."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache

from negfocus.negation import Cue, CueKind
from negfocus.text.words import APOSTROPHES, BARE_CONTRACTED, Word, visible

VERBAL: tuple[CueKind, ...] = ("verbal",)
_REACH = 6  # words within which a cue's complement begins


@dataclass(frozen=True, slots=True)
class _Family:
    """Cues between bars. `needs` matches the words that follow, which spares the model a look at *prices declined*."""

    kind: CueKind
    cues: str
    needs: str = ""


_LEXICON = (
    _Family("verbal", "not|never|nor|neither|no longer"),
    _Family("argument", "no one|no-one|noone|nobody|none|nothing|nowhere"),
    _Family("argument", "no", needs=r"[^,.;:!?)\]-]"),
    _Family("approximate", "hardly|barely|scarcely|rarely|seldom"),
    _Family("preposition", "without", needs=r".*ing\b"),
    _Family("lexical", "deny|denies|denied|denying|rule out|rules out|ruled out|ruling out"),
    _Family("lexical", "refuse|refuses|refused|refusing|decline|declines|declined|declining", needs=r".*\bto\b"),
    _Family("lexical", "fail|fails|failed|failing|neglect|neglects|neglected|neglecting", needs=r".*\bto\b"),
)
_FAMILIES = {cue: family for family in _LEXICON for cue in family.cues.split("|")}
_OPENERS = frozenset(cue.split()[0] for cue in _FAMILIES)
_QUANTIFIERS = frozenset("all every everyone everybody everything everywhere many much one a".split())

# Few verbs begin with the negative "un", and they all undo something. Any other such participle is an adjective.
_UNDOING = (
    "der|i(?![mn])|b(?:ar|lock|olt|uckl|undl|urden|utton)|c(?:ap|hain|log|oil|ork|oupl|over)|dress|earth|"
    "f(?:asten|old|ollow|riend|reez|url)|hook|install|l(?:ac|atch|eash|oad|ock)|m(?:ask|ut)|nerv|p(?:ack|ick|lug)|"
    "r(?:avel|oll)|s(?:crambl|crew|eal|eat|ettl|ubscrib)|t(?:angl|ied)|veil|w(?:ind|rap)|zip"
)
_NEGATIVE_ADJECTIVE = re.compile(rf"(?:un(?!{_UNDOING})|non-?)\w{{2,}}(?:ed|ing)", re.IGNORECASE)


def is_negative_adjective(form: str) -> bool:
    """True of *uncontested* and *non-binding*, which look like forms of a verb that does not exist."""
    return _NEGATIVE_ADJECTIVE.fullmatch(form) is not None


def may_negate(text: str, kinds: Collection[CueKind] = VERBAL) -> bool:
    """A quick test that is true of every text in which `find_cues` finds something."""
    return _pattern(frozenset(kinds)).search(visible(text).lower()) is not None


def find_cues(words: Sequence[Word], kinds: Collection[CueKind] = VERBAL) -> list[Cue]:
    forms = [word.form.lower() for word in words]
    cues = []
    for start, form in enumerate(forms):
        if form in _OPENERS:
            stop = start + 1 + (start + 1 < len(forms) and f"{form} {forms[start + 1]}" in _FAMILIES)
            family = _FAMILIES.get(" ".join(forms[start:stop]))
            if family and family.kind in kinds and re.match(family.needs, " ".join(forms[stop : stop + _REACH])):
                cues.append(Cue(family.kind, range(start, stop)))
    return cues


def may_open_argument(cue: Cue, words: Sequence[Word]) -> bool:
    """*Not* and *neither* are verbal, unless they turn out to stand inside a role, as in *not all shops*."""
    own, *following = (word.form.lower() for word in words[cue.words.start : cue.words.start + 2])
    return cue.kind == "argument" or own == "neither" or (own == "not" and not _QUANTIFIERS.isdisjoint(following))


@cache
def _pattern(kinds: frozenset[CueKind]) -> re.Pattern[str]:
    cues = [cue.replace(" ", r"\W+") for cue, family in _FAMILIES.items() if family.kind in kinds]
    cues += ["cannot", f"(?:{BARE_CONTRACTED})?nt"] if "verbal" in kinds else []
    return re.compile(rf"(?:(?<![a-z])(?:{'|'.join(cues)})|n[{APOSTROPHES}]t)(?![a-z])")
