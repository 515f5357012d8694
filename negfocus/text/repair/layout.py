"""What typesetting and wire services leave in a text: broken words, lost spaces, a dateline, a mark of a cut."""

import re
from collections.abc import Iterator

from negfocus.negation import CUE_KINDS
from negfocus.text.cues import may_negate
from negfocus.text.repair.edits import Edit
from negfocus.text.repair.lexicon import is_word

_BROKEN = re.compile(r"[-‐](?<=[^\W\d_].)(?:[ \t]*+(\r\n?|\n)[ \t]*+| )([^\W\d_]++)(?=(\S{0,30}+)( ?))")
_FIRST_HALF = re.compile(r"(?<![\w-])([\w-]*-)?([^\W\d_]+)\Z")

_RUN_ON = re.compile(r"""[.!?](?<!\.\.)(?=["”’)]?["“‘]?[A-Z])(["”’)]?)["“‘]?([A-Z][A-Za-z]*+)""")
_ENDS_SENTENCE = re.compile(r"""(?:[a-z]{2}|[\d%)\]”’"])\Z""")
_OPENS_SENTENCE = frozenset(
    "A After An And As At But He Her His However I If In It Its No On She The There They This We".split()
)
_ADDRESS = re.compile(r"[/@_=\\]|www\.|\w\(|\.(?:com|net|org|gov|edu|co|io|js|pdf|exe|html?)\b", re.IGNORECASE)

_PLACE = r"(?:(?:Mc|St\. )?[A-ZÀ-Þ](?:[A-ZÀ-Þ.'’/]|-(?=[A-Z]))++ ?){1,4}"
_NAME = r"(?:[A-Z][\w.'’]*+ ?){1,3}"
_REGION = rf"(?:, ?(?:{_NAME}(?:\d\d?(?: |(?=\W)))?|\d\d? {_NAME}(?:\d{{4}} ?)?|\d{{4}} ?)){{0,4}}"
_AGENCY = r"(?:\([A-Za-z][\w .&/'-]{1,30}\)|/[A-Z][\w -]{1,30}/)"
_DASH = r"(?: ?(?:--+|[–—―]+) ?| [-_] |(?<=\))- ?)"
_WITH_AGENCY = rf"(?:(?P<place>{_PLACE})|(?!The\b){_NAME})?{_REGION}{_DASH}?(?P<agency>{_AGENCY})"
_DATELINE = re.compile(
    rf"^[ \t]*+(?:{_WITH_AGENCY}(?:{_DASH}|: |(?=[A-Z][a-z ]))|(?:{_PLACE}{_REGION}|Reuters|Bloomberg){_DASH})"
    r""" *(?=["“‘'$£€]?[A-Z\d])""",
    re.MULTILINE,
)
_DATELINE_REACH = 400  # it may stand under a headline and a byline
_APPOSITION = re.compile(r"(?!(?:The|An?|In|On|When|After)\b)[^.!?\n]{0,100}?(?:[–—]|--| - )")
_CUT_MARK = re.compile(r"\[\+?\d[\d,]* chars\]\s*\Z")


def line_end_hyphens(text: str) -> Iterator[Edit]:
    """The line's end moves to the next space, since the lengths of lines tell the splitter which ends were meant."""
    hyphenated = None
    for match in _BROKEN.finditer(text):
        line_end, second, rest, space = match.groups()
        if not (first := _FIRST_HALF.search(text, max(0, match.start() - 40), match.start())):
            continue
        word = f"{first[2]}{second}".lower()
        if not line_end:
            if second.islower() and is_word(word) and not (is_word(first[2].lower()) and is_word(second)):
                yield Edit(match.start(), match.start(2))
            continue
        if second in ("and", "or", "to") and not is_word(word) and not rest.startswith("-"):
            continue  # pre- and post-war
        hyphenated = set(re.findall(r"\b\w+-\w+", text.lower())) if hyphenated is None else hyphenated
        keep = f"{first[2]}-{second}".lower() in hyphenated or _has_hyphen(first[2], second, bool(first[1]))
        yield Edit(match.start() + keep, match.start(2))
        if space:
            yield Edit(*match.span(4), "\n")


def _has_hyphen(first: str, second: str, in_compound: bool) -> bool:
    """Whether the word is written with a hyphen anyway, as *well-known* and *anti-American* are."""
    if second[0].isupper() and not first.isupper():
        return True
    first, second = first.lower(), second.lower()
    if is_word(first + second):
        return False
    return in_compound or (min(len(first), len(second)) > 2 and is_word(first) and is_word(second))


def missing_spaces(text: str) -> Iterator[Edit]:
    """As in *on Sunday.Crews*, but not in *U.S.A.* or an address."""
    for match in _RUN_ON.finditer(text):
        stop, closer, word = match.start(), match[1], match[2]
        before, after = text[max(0, stop - 80) : stop], text[stop : match.end() + 40]
        if not before or before[-1].isspace() or _ADDRESS.search(before.split()[-1] + after.split()[0]):
            continue
        opens = word in _OPENS_SENTENCE and not text.startswith(".", match.end())
        if (opens and (len(word) > 1 or before[-1].islower())) or (
            len(word) > 1 and _ENDS_SENTENCE.search(before[-2:])
        ):
            if closer == '"' and text[max(0, stop - 2000) : stop].rpartition("\n")[2].count('"') % 2 == 0:
                closer = ""  # it opens the next sentence
            yield Edit(at := stop + 1 + len(closer), at, " ")


def dateline(text: str) -> Iterator[Edit]:
    """As in *LISBON (Wire) -* and *AUSTIN, Texas --*; but not the subject in *NATO — Europe's shield — will not*."""
    match = _DATELINE.search(text, 0, _DATELINE_REACH)
    if match and not may_negate(match[0], CUE_KINDS):
        sure = (match["place"] and match["agency"]) or "," in match[0] or match[0].lstrip().startswith("(")
        if sure or not _APPOSITION.match(text, match.end()):
            yield Edit(*match.span(), "\n" if match.start() else "")


def cut_mark(text: str) -> Iterator[Edit]:
    if match := _CUT_MARK.search(text, max(0, len(text) - 40)):
        yield Edit(*match.span())
