"""`negfocus explain`: one text, analysed at once."""

import os
import sys
from dataclasses import asdict
from typing import Annotated

import typer

from negfocus.errors import NegfocusError
from negfocus_flows.cli.run_options import ModelName, RegistryUrl


def explain(
    text: Annotated[str, typer.Argument(help="The text. Leave it out, or give -, to read standard input.")] = "-",
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the dataset's columns, and the runner-up foci.")
    ] = False,
    model: ModelName = None,
    registry: RegistryUrl = None,
) -> None:
    """Show the negations in one text: cue, scope, focus, roles and alternative."""
    from rich.console import Console

    from negfocus.display.controls import json_text
    from negfocus.display.terminal import show
    from negfocus_storage.registry import Registry

    texts = [_read(text)]
    [negations] = Registry(registry).choose(model).load().annotate(texts)
    if as_json:
        rows = [one.to_row() | {"runners_up": list(map(asdict, one.runners_up))} for one in negations]
        print(json_text(rows, indent=2))
    else:
        show(negations, Console(highlight=False))


def _read(argument: str) -> str:
    if argument == "-" and sys.stdin.isatty():
        raise NegfocusError('There is no text to explain. Give one, as in negfocus explain "It won\'t open until May."')
    data = sys.stdin.buffer.read() if argument == "-" else os.fsencode(argument)
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise NegfocusError(f"The text is not UTF-8 at byte {error.start}. Convert it first, as with iconv.") from error
