"""The options that several flows' commands share, and the checks that are made before a server starts."""

from collections.abc import Mapping
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

from negfocus.errors import NegfocusError

if TYPE_CHECKING:
    from negfocus_storage.readers.records import ReadOptions


class DeviceName(StrEnum):
    auto = "auto"
    cpu = "cpu"
    cuda = "cuda"


class SrlName(StrEnum):
    builtin = "builtin"
    allennlp = "allennlp"


Out = Annotated[str, typer.Option("--out", metavar="DIR", help="The dataset: a folder or an fsspec URL.")]
ModelName = Annotated[
    str | None,
    typer.Option("--model", metavar="MODEL", help="A version, 'shipped', a folder or a URL. Default: the current one."),
]
RegistryUrl = Annotated[
    str | None,
    typer.Option("--registry", metavar="DIR", help="Where trained models are kept. Default: $NEGFOCUS_REGISTRY."),
]
Srl = Annotated[SrlName, typer.Option("--srl", help="What labels the negated verbs' roles.")]
SrlModel = Annotated[
    str | None,
    typer.Option("--srl-model", metavar="PATH_OR_URL", help="AllenNLP's archive. It can run code: use a trusted one."),
]
DataFolder = Annotated[str, typer.Option("--data", metavar="DIR", help="Where the training corpora are.")]
Refresh = Annotated[bool, typer.Option("--refresh", help="Redo what another model wrote.")]
Prune = Annotated[bool, typer.Option("--prune", help="Remove the rows of inputs that no longer exist.")]
Strict = Annotated[bool, typer.Option("--strict", help="Fail if any record is rejected.")]
SchedulerAddress = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Use this Dask cluster instead of a local one.")
]
Workers = Annotated[
    int | None, typer.Option("--workers", min=1, metavar="N", help="Local CPU workers. Default: one for each core.")
]
Device = Annotated[DeviceName, typer.Option("--device", help="auto uses GPUs where there are any.")]


def read_options(arguments: Mapping[str, Any]) -> "ReadOptions":
    """The reading options among a command's arguments."""
    from pydantic import ValidationError

    from negfocus_storage.readers.records import ReadOptions

    try:
        return ReadOptions(**{name: arguments[name] for name in ReadOptions.model_fields if name in arguments})
    except ValidationError as error:
        raise NegfocusError(error.errors()[0]["msg"].removeprefix("Value error, ")) from None
