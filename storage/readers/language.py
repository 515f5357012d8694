"""Whether a text is in another language than English."""

import re
from itertools import islice

import pycld2

_SAMPLE = 20_000
_SHORT = 300
# Words that are common in English and rare elsewhere, which "of", "is" and "was" are not.
_ENGLISH_WORD = re.compile(
    r"\b(?:the|and|that|with|from|this|they|have|were|which|said|been|would"
    r"|not|cannot|never|neither|nobody|nothing|no longer)\b|n['’]t\b",
    re.IGNORECASE,
)
# English prose has several times as many, so an article that quotes another language at length still passes.
_CHARACTERS_PER_ENGLISH_WORD = 200
_ENOUGH_ENGLISH_PERCENT = 30
# CLD2 refuses control characters and noncharacters.
_REFUSED = re.compile(
    "[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ufdd0-\ufdef\ufffe\uffff\U0001fffe\U0001ffff\U0002fffe-\U0010ffff]"
)


def other_language(text: str) -> str | None:
    """The name of the text's language, if that is clearly not English."""
    sample = text[:_SAMPLE].replace("\xad", "")
    enough = len(sample) // _CHARACTERS_PER_ENGLISH_WORD
    if next(islice(_ENGLISH_WORD.finditer(sample), enough, None), None):
        return None
    sample = _REFUSED.sub(" ", sample)
    if len(sample) >= _SHORT:
        return _detect(sample, sure=False)
    # In a short text one foreign name can outweigh the rest, so the verdict has to hold without the names too.
    nameless = " ".join(word for word in sample.split() if not word[0].isupper() or not word.isascii())
    return _detect(nameless, sure=True) and _detect(sample, sure=True)


def _detect(sample: str, sure: bool) -> str | None:
    reliable, _, found = pycld2.detect(sample, isPlainText=True)
    english = sum(percent for _, code, percent, _ in found if code in ("en", "sco"))
    name, code, _, _ = found[0]
    if code == "un" or english >= _ENOUGH_ENGLISH_PERCENT or (sure and not reliable):
        return None
    return str(name).replace("_", " ").title()
