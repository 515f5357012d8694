"""Makes flags of the options in `negfocus_flows.options`, and the flow's parameters of those flags."""

import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import Field, fields
from typing import Annotated, Any, TypeVar

import typer

from negfocus.errors import NegfocusError
from negfocus_flows import options

Command = TypeVar("Command", bound=Callable[..., None])
_FIELDS = {field.name: field for group in (options.Options, options.ReadingFlags) for field in fields(group)}
_LISTS = ("meta_fields", "drop_fields")
_FOR = re.compile(r"(?P<input>.+?):(?:--)?(?P<name>[a-z_-]+)=(?P<value>.*)", re.DOTALL)


def _flag(field: Field[Any]) -> Any:
    settings = {name: value for name, value in field.metadata.items() if name != "once"}
    return typer.Option(f"--{field.name.replace('_', '-')}", **settings)


Out = Annotated[str, typer.Option("--out", metavar="DIR", help="The dataset: a folder or an fsspec URL.")]
DataFolder = Annotated[str, typer.Option("--data", metavar="DIR", help="Where the training corpora are.")]
ModelName = Annotated[str | None, _flag(_FIELDS["model"])]
RegistryUrl = Annotated[str | None, _flag(_FIELDS["registry"])]
SchedulerAddress = Annotated[str | None, _flag(_FIELDS["scheduler"])]
Device = Annotated[options.Device, _flag(_FIELDS["device"])]
Notify = Annotated[
    list[str] | None,
    typer.Option(
        "--notify",
        metavar="URL",
        help="Tell this webhook, mail or chat when a run goes wrong. May be repeated. Default: $NEGFOCUS_NOTIFY.",
    ),
]
_PerInput = Annotated[
    list[str] | None,
    typer.Option(
        "--for",
        metavar="FILE:OPTION=VALUE",
        help="A reading option for one input, folder or glob, such as odd.csv:encoding=cp1252. May be repeated.",
    ),
]


def with_run_options(scheduled: bool) -> Callable[[Command], Command]:
    """Gives a command every option as a flag, which it takes as `**flags`."""

    def decorate(command: Command) -> Command:
        own = [one for one in inspect.signature(command).parameters.values() if one.kind != one.VAR_KEYWORD]
        added = {
            name: (Annotated[field.type, _flag(field)], field.default)
            for name, field in _FIELDS.items()
            if not (scheduled and field.metadata.get("once"))
        } | {"per_input": (_PerInput, None)}
        own += [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=annotation, default=default)
            for name, (annotation, default) in added.items()
        ]
        command.__signature__ = inspect.Signature(own)  # type: ignore[attr-defined]
        command.__annotations__ = {one.name: one.annotation for one in own}
        return command

    return decorate


def flow_parameters(flags: Mapping[str, Any]) -> dict[str, Any]:
    """Checked, so that a mistake is named before a server starts."""
    from negfocus_storage.dataset.options import InputOptions, read_options

    reading = read_options(dict(_reading(field.name, flags[field.name]) for field in fields(options.ReadingFlags)))
    per_input: dict[str, dict[str, Any]] = {}
    for given in flags["per_input"] or ():
        if not (match := _FOR.fullmatch(given)):
            raise NegfocusError("--for takes FILE:OPTION=VALUE, such as odd.csv:encoding=cp1252.")
        per_input.setdefault(match["input"], {}).update([_reading(match["name"].replace("-", "_"), match["value"])])
    InputOptions(reading, per_input)
    own = {field.name: flags[field.name] for field in fields(options.Options) if field.name in flags}
    return own | {"reading": reading, "per_input": per_input}


def _reading(name: str, value: Any) -> tuple[str, Any]:
    if name in _LISTS and (value is not None or name == "drop_fields"):
        return name, tuple(filter(None, map(str.strip, (value or "").split(","))))
    return name, value
