"""Whether a text, or one sentence of it, is in another language than English."""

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
# For one sentence, which is too short for CLD2 alone. Neither list has a word that is common on the other side.
_ENGLISH = frozenset(
    """about after all and any are at be because been but by can could did does for from had has have he him his how
    if it its more of one or our out said says she should some than that the their them there they this to up were what
    when which who why with would you your don't doesn't didn't won't can't isn't wasn't
    not never nobody nothing hardly rarely without denied denies refused refuses failed fails""".split()
)
_FOREIGN = frozenset(
    """al como con de del el ella en es esta está este hay la las lo los más nada nos para pero por porque puede que se
    su tiene un una vamos y yo ao da das dos em foi mais não os uma um é au avec ce cette dans des du elle est et il ils
    je le les ne nous pas qui sont sur une vous che della di gli nel non più questo sono è auch auf aus dem der ein eine
    für ich ist mit nicht sich sie sind und von wir zu aan dat een het hier maar niet ook te voor ze zijn att det er
    ikke inte jeg och og på som är ei ja jest nie się że""".split()
)
_WORD = re.compile(r"[^\W\d_]+(?:'t)?")
_NAME = re.compile(r"(?<=\w)[ ,]+(?:(?:al|da|das|de|del|della|der|di|dos|du|el|la|las|le|los|van|von|y)[ -])*[A-Z]\w*")
_PART = re.compile(r'[^"“”„«»()\[\]]+')


def without_foreign(sentence: str) -> str:
    """The sentence without its quotations, brackets and other parts that are clearly not English."""
    return _PART.sub(lambda part: " " if _is_foreign(part[0]) else part[0], sentence)


def _is_foreign(part: str) -> bool:
    capitals = part.isupper() or part.istitle()  # in which names cannot be told from other words
    words = _WORD.findall((part if capitals else _NAME.sub(" ", part)).replace("’", "'").lower())
    english, foreign = len(_ENGLISH.intersection(words)), len(_FOREIGN.intersection(words))
    if english or capitals:
        return foreign >= 3 * max(english, 1)
    return foreign >= 2 or (len(words) > 3 and _detect(" ".join(words), sure=True) is not None)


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
