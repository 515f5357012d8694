"""The `negfocus` command. Each command imports what it needs when it runs, so that `--help` is quick."""

import sys

import typer

from negfocus.errors import NegfocusError

app = typer.Typer(
    help="Find what each negated verb in English news denies, and what it leaves affirmed.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def main() -> None:
    try:
        app()
    except NegfocusError as error:
        sys.exit(f"negfocus: {error}")
