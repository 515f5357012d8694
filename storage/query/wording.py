"""Finds the words that a person typed, however the article spells their case, accents and quotation marks."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

_TERM = re.compile(r'["“]([^"”]*)["”]|([^\s"“”]+)')
_ALIKE = ("'‘’ʼ", '"“”', "-‐‑–", "oø", "lł", "dđ", "iı")
_UNSEEN = r"[\x{300}-\x{36f}\x{ad}]*"  # combining accents and soft hyphens


def search_terms(text: str) -> list[str]:
    """Each word, and each phrase that stands in double quotes."""
    return [term for phrase, word in _TERM.findall(text) if (term := phrase.strip() or word.strip(",;"))]


def has_phrases(column: str, name: str, choices: Sequence[Sequence[str]]) -> tuple[str, list[str]]:
    """SQL that is true where `column` has every phrase of one choice, and the value of the variable that it reads."""
    patterns: list[str] = []

    def matches(pattern: str) -> str:
        patterns.append(f"(?i){pattern}")
        return f"regexp_matches({column}, getvariable('{name}')[{len(patterns)}])"

    def has_all(phrases: Sequence[str]) -> str:
        # The longest run of letters rules most rows out first. Without accents to allow for, that is five times faster.
        run = max(re.findall(r"[a-z0-9]*", _plain(" ".join(phrases))), key=len)
        may = f"if(strlen({column}) = length({column}), {matches(run)}, {matches(_spellings(run))})"
        return f"if({may}, {' AND '.join(matches(_whole_words(phrase)) for phrase in phrases)}, false)"

    return f"({' OR '.join(map(has_all, choices))})", patterns


def _whole_words(phrase: str) -> str:
    """A star at the end of a word stands for any ending."""
    words = (
        _spellings(word[:-1]) + r"[\pL\pN]*" if re.search(r"\w\*$", word) else _spellings(word)
        for word in _plain(phrase).split()
    )
    return r"(?:^|[^\pL\pN])" + r"[\s\pZ]+".join(words) + r"(?:$|[^\pL\pN])"


def _spellings(plain: str) -> str:
    return "".join(f"[{re.escape(_variants().get(letter, letter))}]{_UNSEEN}" for letter in plain)


def _plain(text: str) -> str:
    bases = {variant: base for base, variants in _variants().items() for variant in variants}
    return "".join(bases.get(letter, letter).lower() for letter in unicodedata.normalize("NFC", text))


@cache
def _variants() -> dict[str, str]:
    """By the ASCII character that they are typed as."""
    found: dict[str, str] = defaultdict(str, {alike[0]: alike + alike.upper() for alike in _ALIKE})
    for letter in map(chr, (*range(0x41, 0x250), *range(0x1E00, 0x1F00))):
        if (base := unicodedata.normalize("NFD", letter)[0].lower()).isascii() and base.isalpha():
            found[base] += letter
    return dict(found)
