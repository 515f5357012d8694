"""The sentences on either side of one."""

from collections.abc import Sequence

from negfocus.spans import Span

Neighbours = tuple[str, str]  # the previous and the next sentence; empty at a text's ends


def neighbours_of(text: str, sentences: Sequence[Span], place: int) -> Neighbours:
    previous = sentences[place - 1].of(text) if place else ""
    return previous, sentences[place + 1].of(text) if place + 1 < len(sentences) else ""
