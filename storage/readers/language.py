"""Whether a text is in another language than English."""

import re

import pycld2

_SAMPLE = 20_000
# CLD2 refuses control characters and noncharacters.
_REFUSED = re.compile(
    "[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ufdd0-\ufdef\ufffe\uffff\U0001fffe\U0001ffff\U0002fffe-\U0010ffff]"
)
_ENOUGH_ENGLISH_PERCENT = 30


def other_language(text: str) -> str | None:
    """The name of the text's language, if that is clearly not English."""
    sample = _REFUSED.sub(" ", text[:_SAMPLE]).replace("\xad", "")
    reliable, _, found = pycld2.detect(sample, isPlainText=True)
    english = sum(percent for _, code, percent, _ in found if code == "en")
    name, code, _, _ = found[0]
    if not reliable or code == "un" or english >= _ENOUGH_ENGLISH_PERCENT:
        return None
    return str(name).replace("_", " ").title()
