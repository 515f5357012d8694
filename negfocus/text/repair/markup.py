"""HTML's entities and tags, and a treebank's names for brackets."""

import html
import re
from collections.abc import Iterator
from html.entities import html5

from negfocus.text.repair.edits import Edit

_ENTITY = re.compile(r"&(?:amp;|#0?38;)*+(?: ?(#\d{1,7}|#[xX][\da-fA-F]{1,6});?|([A-Za-z]\w{1,30});|(?<=;))")
# With the & lost, or turned into a space. Only marks are taken, and only names that end no English word.
_NAMES = ("quot", "amp", "lt", "gt", "apos", "squo", "dquo", "nbsp", "dash", "hellip")
_WITHOUT_AMPERSAND = re.compile(
    r"(?:amp;)?(#0*(?:3[4689]|133|14[5-8]|15[01]|160|82[123]\d)|#[xX]0*(?:2[27]|20[12][\da-fA-F])"
    r"|[lr][sd]quo|[mn]dash|nbsp|hellip|apos|\b(?:quot|amp|lt|gt));"
)
_MAY_BE_MEANT = re.compile(r"(?:#\d{1,3}|amp|lt|gt);(?!\S)")  # "ranked #39; the rest"
_CLITIC = re.compile(r"(?:t|s|d|m|re|ve|ll)\b", re.IGNORECASE)

_BLOCKS = frozenset(
    "address article aside blockquote body caption center dd div dl dt figcaption figure footer h1 h2 h3 h4 h5 h6 "
    "head header hr html li main nav ol p pre section table tbody td th thead title tr ul".split()
)
_INLINE = frozenset(
    "a abbr b big cite code del em font i ins link mark meta nobr o:p q s small span strike strong sub sup time tt u "
    "wbr".split()
)
_SHOWN_AS = (
    dict.fromkeys(_BLOCKS, "\n\n")
    | dict.fromkeys(_INLINE, "")
    | dict.fromkeys(("audio", "iframe", "img", "picture", "source", "video"), " ")
    | {"br": "\n"}
)
_TAG = re.compile(
    r"<(?:(script|style)\b(?:(?!<\1).)*?</\1>|!--(?:(?!<!--).)*?-->|/?([a-z][a-z\d:]*+)(?:\s[^<>=]*+=[^<>]*+|\s*/?)>)",
    re.IGNORECASE | re.DOTALL,
)
_BRACKET = re.compile(r"-([LlRr])([RSC]B|[rsc]b)-")
_BRACKETS = {"R": ("(", ")"), "S": ("[", "]"), "C": ("{", "}")}


def entities(text: str) -> Iterator[Edit]:
    if "&" in text:
        for match in _ENTITY.finditer(text):
            name = match[1] or match[2] or "amp"
            if name.startswith("#") or f"{name};" in html5:
                yield Edit(*match.span(), html.unescape(f"&{name};"))
    if ";" in text and ("#" in text or any(f"{name};" in text for name in _NAMES)):
        yield from _without_ampersand(text)


def _without_ampersand(text: str) -> Iterator[Edit]:
    found = [match for match in _WITHOUT_AMPERSAND.finditer(text) if not text.endswith(("&", "& "), 0, match.start())]
    if all(_MAY_BE_MEANT.match(text, match.start()) for match in found):
        found = [match for match in found if match[1] == "#39" and text.endswith("s ", 0, match.start())]
    for match in found:
        start, end = match.span()
        mark = html.unescape(f"&{match[1]};")
        closes = mark in "'’\"”" and (_CLITIC.match(text, end) or not text[end : end + 1].isalnum())
        was_ampersand = text.endswith("  " if not closes else " ", 0, start)
        yield Edit(start - was_ampersand, end, mark)


def tags(text: str) -> Iterator[Edit]:
    for match in _TAG.finditer(text):
        if (shown := _SHOWN_AS.get(match[2].lower()) if match[2] else " ") is not None:
            yield Edit(*match.span(), shown)


def bracket_tokens(text: str) -> Iterator[Edit]:
    for match in _BRACKET.finditer(text):
        start, end = match.span()
        opener, closer = _BRACKETS[match[2][0].upper()]
        if match[1] in "Ll":
            yield Edit(start, end, opener)
            yield Edit(end, end + text.startswith(" ", end))
        else:
            yield Edit(start - text.endswith(" ", 0, start), start)
            yield Edit(start, end, closer)
