"""A treebank's tokens as a text."""

from collections.abc import Sequence

from negfocus.spans import Span

_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}


def lay_out(tokens: Sequence[str]) -> tuple[str, list[Span]]:
    """The tokens with a space between each two, and the place of each."""
    tokens = [_BRACKETS.get(token, token) for token in tokens]
    spans, start = [], 0
    for token in tokens:
        spans.append(Span(start, start + len(token)))
        start += len(token) + 1
    return " ".join(tokens), spans
