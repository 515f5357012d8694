"""Text as it was before scraping and export damaged it, with the way back to the untouched text."""

from dataclasses import dataclass

from negfocus.spans import Span
from negfocus.text.repair import characters, contractions, layout, markup
from negfocus.text.repair.edits import Edits

# In order, since each uncovers work for the next: an entity may spell a tag, and a tag may stand inside a word.
_STEPS = (
    markup.entities,
    characters.mojibake,
    characters.invisibles,
    markup.tags,
    markup.bracket_tokens,
    contractions.split,
    contractions.bare,
    layout.line_end_hyphens,
    layout.missing_spaces,
    layout.dateline,
    layout.cut_mark,
)


@dataclass(frozen=True, slots=True)
class Repaired:
    text: str
    untouched: str
    _edits: tuple[Edits, ...] = ()

    @property
    def changed(self) -> bool:
        return bool(self._edits)

    def source(self, span: Span) -> Span:
        """Where a span of `text` stands in `untouched`. What was taken out at its edges stays outside it."""
        for edits in reversed(self._edits):
            span = edits.source(span)
        return span


def repair(untouched: str) -> Repaired:
    text, made = untouched, []
    for step in _STEPS:
        if found := list(step(text)):
            made.append(edits := Edits(found))
            text = edits.apply(text)
    return Repaired(text, untouched, tuple(made))
