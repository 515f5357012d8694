"""Contractions and possessives whose apostrophe was spaced out, garbled or lost."""

import re
from collections.abc import Iterator

from negfocus.text.repair.edits import Edit
from negfocus.text.words import APOSTROPHES, BARE_CONTRACTED

_STEMS = f"{BARE_CONTRACTED}|ai|ca|sha|wo|must|might|need|ought|dare".split("|")
_PRONOUNS = "i you he she it we they who that there what".split()
_HOSTS = {
    "t": {f"{stem}n" for stem in _STEMS},
    "nt": set(_STEMS),
    "m": {"i"},
    "d": set(_PRONOUNS),
    "ll": set(_PRONOUNS),
    "re": {"you", "we", "they", "who", "there", "what"},
    "ve": {"i", "you", "we", "they", "who", "could", "should", "would", "might", "must"},
}
# What is left of an apostrophe: spaces, escapes, and the wrong or missing characters of a failed decoding.
_LEFT = f'[ \xa0{APOSTROPHES}\\\\"?\ufffdâ]'
_SPLIT = re.compile(
    rf"({_LEFT}{_LEFT}{{0,3}}+)(?:([nN])({_LEFT}{{0,4}}+))?([tsdmTSDM]|re|ve|ll|RE|VE|LL)(?![\w/*&]|[-.'’]\w)"
)
_WORD_BEFORE = re.compile(r"(?<![^\W_])[^\W_]+\Z")
_LONGEST_WORD = 30

_AFTER_STEM = "|".join(rf"(?<=\b{stem}nt)" for stem in _STEMS)
_BARE_NOT = re.compile(rf"[nN][tT]\b(?i:{_AFTER_STEM})")
_INTACT = re.compile(r"['’](?<=\w.)(?:t|s|re|ve|ll)\b")
# Those that spell no other word; and "its" where it cannot be the possessive.
_BARE = re.compile(
    r"\b(?:(?:[Tt]hey|[Yy]ou)(?=(?:re|ve|ll|d)\b)|(?:[Ww]e|[cw]ould|should)(?=ve\b)|I(?=(?:m|ve)\b)"
    r"|(?:[Hh]e|[Ss]he|[Tt]hat|[Tt]here|[Ww]hat)(?=s\b)|[Ii]t(?=s (?:not|never|no|nothing|been|an?|the) ))"
)
# Around the nouns: "as is her wont", "wont to", "the cant of".
_BEFORE_NOUN = frozenset("a the his her its their my our your of such is was are were be been as much mere".split())
_AFTER_NOUN = re.compile(r"\s+(?:to|of|that|about|is|was|in|from|and(?! wont| will))\b|-", re.IGNORECASE)
_CLOSES = re.compile(r"\s*(?:[^\w\s]|\Z)")


def split(text: str) -> Iterator[Edit]:
    """As in *didn ' t*, *didn t*, *did n't*, *didn?t* and *the bank ' s*."""
    for match in _SPLIT.finditer(text):
        gap, n, inner, clitic = match.groups()
        if not n and gap in APOSTROPHES and len(gap) == 1:
            continue
        host = _word_before(text, match.start())
        if not host or not _takes(host, f"{n or ''}{clitic}", gap):
            continue
        if '"' in gap and text.endswith('"', 0, match.start() - len(host)):
            continue  # two "no"s
        if n:
            yield Edit(*match.span(1))
        yield Edit(*match.span(3 if n else 1), "’" if "’" in (inner if n else gap) else "'")


def _takes(host: str, clitic: str, gap: str) -> bool:
    if clitic.isupper() and not host.isupper():
        return False  # Don T. Smith
    if clitic.lower() != "s":
        return host.lower() in _HOSTS.get(clitic.lower(), ())
    if not gap.isspace():
        return gap == '"' or not ('"' in gap or gap.endswith("? "))
    return host.lower() in _PRONOUNS if clitic == "S" else host.isalpha() and len(host) > 1


def bare(text: str) -> Iterator[Edit]:
    """As in *didnt*, *wont* and *theyre*. The last kind only where the text has lost all its apostrophes."""
    for match in _BARE_NOT.finditer(text):
        word = _word_before(text, match.end())
        if word.lower() not in ("cant", "wont") or _is_verb(text, match.end() - len(word), match.end()):
            yield Edit(match.start() + 1, match.start() + 1, "'")
    if not _INTACT.search(text):
        yield from (Edit(match.end(), match.end(), "'") for match in _BARE.finditer(text))


def _is_verb(text: str, start: int, end: int) -> bool:
    before = _word_before(text, start - 1) if text[start - 1 : start].isspace() else ""
    if before.lower() in ("i", "you", "he", "she", "we", "they"):
        return True
    is_name = text[start:end].istitle() and before and not text[end + 1 : end + 2].isupper()
    if is_name or before.lower() in _BEFORE_NOUN or _AFTER_NOUN.match(text, end):
        return False
    return not _CLOSES.match(text, end) or before.lower() in _PRONOUNS


def _word_before(text: str, end: int) -> str:
    match = _WORD_BEFORE.search(text, max(0, end - _LONGEST_WORD), end)
    return match[0] if match else ""
