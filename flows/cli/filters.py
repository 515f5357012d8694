"""The arguments that `query` and `report` share."""

from datetime import datetime
from typing import Annotated

import typer

from negfocus.display.glossary import KINDS
from negfocus_storage.query.filters import Filters

Dataset = Annotated[
    str, typer.Argument(metavar="DIR", help="The dataset: a folder, or a URL such as s3://bucket/news.")
]
Verb = Annotated[
    list[str] | None,
    typer.Option("--verb", metavar="VERB", help="The negated verb's dictionary form, such as pay. Repeatable."),
]
Subject = Annotated[str | None, typer.Option(metavar="WORDS", help="Words that the verb's subject contains.")]
FocusRole = Annotated[
    list[str] | None,
    typer.Option(metavar="ROLE", help="What is denied: when, where, how, why, or a label such as ARG1. Repeatable."),
]
Kind = Annotated[
    list[str] | None,
    typer.Option("--kind", metavar="KIND", help=f"The alternative's kind: {', '.join(KINDS)}. Repeatable."),
]
Since = Annotated[
    datetime | None, typer.Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="Published on this day or later.")
]
Until = Annotated[
    datetime | None, typer.Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="Published on this day or earlier.")
]
MinConfidence = Annotated[
    float | None, typer.Option(min=0, max=1, metavar="P", help="The focus is at least this likely.")
]
Unique = Annotated[
    bool, typer.Option("--unique", help="Drop syndicated copies: keep the earliest article with each text.")
]


def filters_from(
    verb: Verb,
    subject: Subject,
    focus_role: FocusRole,
    kind: Kind,
    since: Since,
    until: Until,
    min_confidence: MinConfidence,
    unique: Unique,
) -> Filters:
    return Filters(
        verbs=tuple(verb or ()),
        subject=subject,
        focus_roles=tuple(focus_role or ()),
        kinds=tuple(kind or ()),
        since=since.date() if since else None,
        until=until.date() if until else None,
        min_confidence=min_confidence,
        unique=unique,
    )
