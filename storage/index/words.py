"""Words as a search compares them: whatever their case, accents and quotation marks."""

import re
import unicodedata

Phrase = tuple[str, ...]  # terms in a row

ANY_ENDING = "\U0010ffff"  # at the end of a term that is sought. It sorts after every letter
_TERM = re.compile(r"[^\W_]+|\S")
_UNSEEN = "".join(map(chr, (*range(0x300, 0x370), 0xAD)))  # combining accents and the soft hyphen
_PLAIN = str.maketrans("‘’ʼ“”‐‑–øłđı", "'''\"\"---oldi", _UNSEEN)
_QUOTED = re.compile(r'["“]([^"”]*)["”]|([^\s"“”]+)')


def plain(text: str) -> str:
    """Stored indexes rest on this, and on `terms_of`: see `embedded.MARK`."""
    return text.lower() if text.isascii() else unicodedata.normalize("NFD", text.casefold()).translate(_PLAIN)


def terms_of(text: str) -> list[str]:
    """Each run of letters and digits, and each other mark."""
    return _TERM.findall(plain(text))


def phrase_of(typed: str) -> Phrase:
    """A star at the end of a word stands for any ending."""
    phrase: list[str] = []
    for terms in map(terms_of, typed.split()):
        is_start = len(terms) > 1 and terms[-1] == "*" and terms[-2].isalnum()
        phrase += [*terms[:-2], terms[-2] + ANY_ENDING] if is_start else terms
    return tuple(phrase)


def phrases_of(search: str) -> list[Phrase]:
    """Each word, and each phrase that stands in double quotes."""
    phrases = (phrase_of(quoted or word.lstrip(",;").rstrip(",;:.?!")) for quoted, word in _QUOTED.findall(search))
    return list(filter(None, phrases))
