"""Characters that were decoded wrongly, and those that nobody sees."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate

from negfocus.text.repair.edits import Edit
from negfocus.text.words import visible

# A character that was read in the wrong encoding has become several, or a control where Windows has a mark.
_SUSPECT = re.compile("[^\x00-\x7f](?:[^\x00-\x7f]{1,199}|(?<=[\x91-\x97]))")
_CONTEXT = 3
_LOST_QUOTE = re.compile("â€[?\ufffd]?$")  # the last byte of ” is no character in Windows' encoding, and is often lost
_ASCII = re.compile("[\x00-\x7f]")
_NOT_ASCII = re.compile("[^\x00-\x7f]")


def mojibake(text: str) -> Iterator[Edit]:
    """Run by run, so that the letters between two runs keep their own places."""
    if text.isascii():
        return
    for match in _SUSPECT.finditer(text):
        start, end = match.span()
        before = _NOT_ASCII.split(text[max(0, start - _CONTEXT) : start])[-1]
        after = _NOT_ASCII.split(text[end : end + _CONTEXT])[0]
        if (fixed := _decoded(before, match[0], after)) != match[0]:
            yield from _shared_out(start, end, fixed)


def _shared_out(start: int, end: int, fixed: str) -> Iterator[Edit]:
    """Each character gets a stretch of its own, so that two words' spans never overlap. A byte became a character."""
    sizes = list(accumulate((len(each.encode(errors="replace")) for each in fixed), initial=0))
    cuts = [start + size * (end - start) // (sizes[-1] or 1) for size in sizes]
    if len(set(cuts)) < len(cuts):
        cuts = [*(min(start + at, end) for at in range(len(fixed))), end]
    yield from map(Edit, cuts, cuts[1:], fixed)


def invisibles(text: str) -> Iterator[Edit]:
    """A soft hyphen at a line's end is seen, as a hyphen. Joiners inside other scripts and emoji are meant."""
    if len(visible(text)) < len(text):
        for match in _NOT_ASCII.finditer(text):
            if not visible(match[0]) and _ASCII.search(text, max(0, match.start() - 1), match.end() + 1):
                seen = match[0] == "\xad" and text.startswith(("\n", "\r"), match.end())
                yield Edit(*match.span(), "-" if seen else "")


@lru_cache(maxsize=4096)
def _decoded(before: str, run: str, after: str) -> str:
    import ftfy  # slow to load

    fixed = ftfy.fix_encoding(before + _LOST_QUOTE.sub("â€\x9d", run) + after)
    intact = fixed.startswith(before) and fixed.endswith(after)
    return fixed[len(before) : len(fixed) - len(after)] if intact else run
