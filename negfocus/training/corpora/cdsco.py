"""CD-SCO in the *SEM 2012 format: seven columns, then cue, scope and event for each negation."""

from collections.abc import Iterator

from negfocus.training.corpora.lines import at_line, read_blocks
from negfocus.training.examples import Example, Frame, lay_out

_WORD, _FIXED = 3, 7


def read_cdsco(path: str) -> Iterator[Example]:
    """The sentences with a negation. CD-SCO names no verbs, so each frame hangs on its cue's first word."""
    for number, rows in read_blocks(path):
        with at_line(path, number):
            width = len(rows[0])
            if any(len(row) != width for row in rows) or width <= _FIXED or (width > 8 and (width - _FIXED) % 3):
                raise ValueError("expected seven columns, then *** or three for each negation, on every line")
            text, places = lay_out([row[_WORD] for row in rows])
            frames = []
            for column in range(_FIXED, width - 2, 3):
                cue = next((place for place, row in zip(places, rows, strict=True) if row[column] != "_"), None)
                if cue is None:
                    raise ValueError(f"column {column + 1} marks no cue")
                scope = tuple(place for place, row in zip(places, rows, strict=True) if row[column + 1] != "_")
                frames.append(Frame(cue, cue, scope=scope))
        if frames:
            yield Example(text, tuple(frames), convention="cd-sco")
