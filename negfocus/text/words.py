"""Words as the Penn Treebank cuts them, with their places in untouched text."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, compress, pairwise, repeat
from typing import NamedTuple

from negfocus.spans import Span

APOSTROPHES = "'’‘ʼ`´′＇"
# Auxiliaries whose contraction is no other word when typed without its apostrophe, unlike "cant" and "wont".
BARE_CONTRACTED = "do|does|did|is|are|was|were|has|have|had|could|should|would"

_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")
_LETTER = r"(?:[^\W_ʼ]|[\u0300-\u036f])"
_NOT = rf"n[{APOSTROPHES}]t(?!{_LETTER})"
_CLITIC = rf"[{APOSTROPHES}](?:s|m|d|re|ve|ll)(?!{_LETTER})"
_WORD = re.compile(
    rf"""(
      (?-i:[A-Za-z][a-z]*+(?=[ ,])(?<![nN]t)(?<!nnot))  # most words, which the rest would be slow to find
    | {_NOT} | {_CLITIC}
    | [a-z]{{1,6}}(?={_NOT}) | can(?=not\b) | (?:{BARE_CONTRACTED})(?=nt\b)
    | (?:[a-z]\.){{2,}}
    | {_LETTER}+ (?: (?: [-‐‑] | (?<=\d)[.,:](?=\d) | (?!{_CLITIC})[{APOSTROPHES}] ) {_LETTER}+ )*
    | `` | '' | -{{2,}} | \.{{2,}} | \S
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_PLAIN = str.maketrans(
    dict.fromkeys(APOSTROPHES, "'")
    | dict.fromkeys("“”„«»″", '"')
    | dict.fromkeys("‐‑", "-")
    | dict.fromkeys("–—", "--")
)
_SPELLED_OUT = {"n't": "not", "nt": "not", "''": '"', "…": "..."}
_BEFORE_NOT = {"wo": "will", "ca": "can", "sha": "shall", "ai": "is"}


class Word(NamedTuple):
    """`form` is the word as the model reads it: plain quotes, and *won't* as *will* and *not*."""

    form: str
    start: int
    end: int

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    @property
    def is_punctuation(self) -> bool:
        """True of the marks that separate constituents, and not of `$` or `%`, which belong to one."""
        return not self.form.strip("\"',.;:!?()[]-")


def visible(text: str) -> str:
    """The text without soft hyphens and zero-width characters."""
    return text if text.isascii() else _INVISIBLE.sub("", text)


def visible_places(text: str) -> list[int]:
    """Where each character of `visible(text)` stands in `text`."""
    hidden = {match.start() for match in _INVISIBLE.finditer(text)}
    return [place for place in range(len(text)) if place not in hidden]


def split_words(text: str) -> list[Word]:
    """The words and punctuation of a text. Emoji and control characters are passed over."""
    return list(_split(text))


@lru_cache(maxsize=64)  # neighbouring negations share sentences
def _split(text: str) -> list[Word]:
    shown = visible(text)
    parts = _WORD.split(shown)  # the gaps, and a word between each two
    written, edges = parts[1::2], list(accumulate(map(len, parts)))
    forms = list(map(_form, written))
    if not _BEFORE_NOT.keys().isdisjoint(map(str.lower, forms)):
        for before, after in pairwise(compress(range(len(forms)), forms)):
            if forms[after] == "not" != written[after]:
                forms[before] = _BEFORE_NOT.get(forms[before].lower(), forms[before])
    found = compress(zip(forms, edges[::2], edges[1::2], strict=False), forms)
    words: list[Word] = list(map(tuple.__new__, repeat(Word), found))  # `Word(...)` takes three times as long
    if len(shown) == len(text):
        return words
    places = visible_places(text)
    return [Word(form, places[start], places[end - 1] + 1) for form, start, end in words]


def covered(words: Sequence[Word], span: Span) -> list[int]:
    """The positions of the words that a span touches."""
    return [i for i, word in enumerate(words) if word.start < span.end and span.start < word.end]


@lru_cache(maxsize=65536)
def _form(written: str) -> str:
    form = unicodedata.normalize("NFC", written.translate(_PLAIN))
    if len(form) == 1:
        category = unicodedata.category(form)
        if category[0] in "CM" or (category in ("So", "Sk") and form > "\xff"):
            return ""
    return _SPELLED_OUT.get(form.lower(), form)
