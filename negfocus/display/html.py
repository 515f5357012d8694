"""Negations as HTML. The templates escape every value, so markup in an article stays text."""

from collections.abc import Sequence
from functools import cache

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from negfocus.display import glossary
from negfocus.display.marking import pieces
from negfocus.negation import Negation
from negfocus.spans import Span

_MOST_SHOWN = 50  # a notebook stores what it displays


@cache
def templates(*packages: str) -> Environment:
    """The templates that mark a sentence, and beside them those of `packages`."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package) for package in (*packages, "negfocus.display")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(pieces=pieces, Span=Span, glossary=glossary)
    return environment


def negations_html(negations: Sequence[tuple[int | None, Negation]]) -> str:
    """Each negation comes with the index of its text, or None where there is only one text."""
    return templates().get_template("notebook.html").render(shown=negations[:_MOST_SHOWN], total=len(negations))
