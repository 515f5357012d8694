"""The arguments that `query`, `report` and `export` share."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

from negfocus.display.glossary import KINDS
from negfocus.negation import CUE_KINDS, MOODS
from negfocus_storage.query.filters import Filters
from negfocus_storage.query.periods import days_of

Dataset = Annotated[
    str, typer.Argument(metavar="DIR", help="The dataset: a folder, or a URL such as s3://bucket/news.")
]


def _one(flag: str, metavar: str, description: str, kind: Any = str, **more: Any) -> Any:
    return Annotated[kind | None, typer.Option(flag, metavar=metavar, help=description, **more)]


def _many(flag: str, metavar: str, description: str) -> Any:
    return _one(flag, metavar, f"{description} Repeatable.", list[str])


def _day(flag: str, edge: int, description: str) -> Any:
    return _one(flag, "DATE", description, parser=lambda text: days_of(flag, text)[edge])


# By the fields of `Filters`.
_FLAGS = {
    "searches": _many("--search", "WORDS", 'The sentence has all these words. Also "a phrase" and vaccin*.'),
    "speakers": _many("--speaker", "NAME", "Who makes the statement: a name or a part of it."),
    "subject": _one("--subject", "WORDS", "Words that the verb's subject contains."),
    "verbs": _many("--verb", "VERB", "The negated verb's dictionary form, such as pay."),
    "cue_kinds": _many("--cue-kind", "KIND", f"How it is negated: {', '.join(CUE_KINDS)}."),
    "moods": _many("--mood", "MOOD", f"One of: {', '.join(MOODS)}."),
    "focus_roles": _many("--focus-role", "ROLE", "What is denied: when, where, how, why, or a label such as ARG1."),
    "kinds": _many("--kind", "KIND", f"The alternative's kind: {', '.join(KINDS)}."),
    "min_confidence": _one("--min-confidence", "P", "The focus is at least this likely.", float, min=0, max=1),
    "where": _many("--where", "FIELD=VALUE", "One of the input's own fields, such as outlet=Gazette."),
    "since": _day("--since", 0, "Published then or later: 2026-03-01, 2026-03, 30d, 2w, 6m, yesterday, this-month."),
    "until": _day("--until", -1, "Published then or earlier."),
    "new_since": _one(
        "--new-since", "RUN_OR_TIME", "Found after this run or time (12h, 7d), or by the last run: last."
    ),
    "unique": Annotated[bool, typer.Option("--unique", help="Fold wire copies into their earliest article.")],
}


def with_filters(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command a flag for each filter, in place of its parameter `filters`."""

    @wraps(command)
    def with_flags(**arguments: Any) -> None:
        flags = {name: arguments.pop(name) for name in _FLAGS}
        command(**arguments, filters=Filters(**{name: value for name, value in flags.items() if value is not None}))

    parameters = [one for name, one in inspect.signature(command).parameters.items() if name != "filters"]
    parameters += [
        inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, annotation=flag, default=False if name == "unique" else None
        )
        for name, flag in _FLAGS.items()
    ]
    with_flags.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_flags.__annotations__ = {one.name: one.annotation for one in parameters}
    return with_flags
