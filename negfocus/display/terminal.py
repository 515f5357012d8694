"""Negations in a terminal. Brackets carry the marking, so it survives a pipe and a screen without colour."""

from collections.abc import Sequence
from itertools import groupby

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from negfocus.display.controls import printable
from negfocus.display.glossary import MARKS, TEMPLATE, proposal_note, role_meaning
from negfocus.display.marking import Piece, pieces
from negfocus.negation import Negation
from negfocus.spans import Span

# Outermost first: the brackets and the style of each mark.
_LOOKS = {"scope": ("[", "]", "underline"), "focus": ("{", "}", "bold black on yellow"), "cue": ("<", ">", "bold red")}
_MOST_RUNNERS_UP = 3


def show(negations: Sequence[Negation], console: Console) -> None:
    if not negations:
        console.print("No negated verb found.")
        return
    for negation in negations:
        cue = Span(negation.cue_start, negation.cue_end)
        console.print(_marked(pieces(negation.sentence, cue, negation.scope, negation.focus), list(_LOOKS)))
        console.print(Padding(_details(negation), (1, 0, 1, 2), expand=False))
    for mark, meaning in MARKS.items():
        console.print(_bracketed(Text(mark), mark) + Text(f" {meaning}", "dim"))


def _marked(stretch: Sequence[Piece], marks: Sequence[str]) -> Text:
    if not marks:
        return Text(printable("".join(piece.text for piece in stretch)))
    mark, *inner_marks = marks
    text = Text()
    for inside, run in groupby(stretch, lambda piece: getattr(piece, mark)):
        inner = _marked(list(run), inner_marks)
        text.append_text(_bracketed(inner, mark) if inside else inner)
    return text


def _bracketed(text: Text, mark: str) -> Text:
    opener, closer, style = _LOOKS[mark]
    return Text.assemble(Text.assemble(opener, text, closer, style=style))


def _details(negation: Negation) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="dim", no_wrap=True)
    table.add_column(overflow="fold")

    def add(name: str, *lines: tuple[str, str]) -> None:
        for number, (text, note) in enumerate(lines):
            aside = f"  ({printable(note)})" if note else ""
            table.add_row("" if number else name, Text.assemble(printable(text), (aside, "dim")))

    add("Focus", (negation.focus_text, f"{_role(negation.focus_role)}; {negation.focus_confidence:.0%}"))
    runners_up = negation.runners_up[:_MOST_RUNNERS_UP]
    add("Runners-up", *((other.text, f"{_role(other.role)}; {other.confidence:.0%}") for other in runners_up))
    reason = ": ".join(filter(None, (negation.affirmative_kind, negation.affirmative_reason)))
    sure = "" if negation.affirmative_confidence is None else f"; {negation.affirmative_confidence:.0%}"
    add("Alternative", (negation.affirmative or "none", reason + sure))
    for name, text, note in (
        ("According to", negation.speaker, ""),
        ("Instead", negation.instead, ""),
        ("Template", negation.open_reading, TEMPLATE),
    ):
        add(name, *[(text, note)] if text else [])
    add("Proposals", *((one.text, proposal_note(one)) for one in negation.proposals if one.right is not None))
    add("Verb", (negation.verb, f"{negation.verb_lemma}; mood: {negation.mood}"))
    add("Roles", *((role.text, _role(role.label)) for role in negation.roles))
    return table


def _role(label: str) -> str:
    return f"{label}, {role_meaning(label)}"
