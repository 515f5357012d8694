"""The `negfocus` command. Each command imports what it needs when it runs, so that `--help` is quick."""

import sys
from typing import Annotated

import typer

import negfocus
from negfocus.display.controls import printable_lines
from negfocus.errors import NegfocusError
from negfocus_flows.cli import data, evaluate, models
from negfocus_flows.cli.annotate import annotate
from negfocus_flows.cli.explain import explain
from negfocus_flows.cli.export import export
from negfocus_flows.cli.forget import forget
from negfocus_flows.cli.query import query
from negfocus_flows.cli.report import report
from negfocus_flows.cli.retrain import retrain
from negfocus_flows.cli.serve import serve
from negfocus_flows.cli.status import status

app = typer.Typer(
    help="Find what each negated verb in English news denies, and what it leaves affirmed.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (annotate, explain, query, report, export, status, forget, serve, retrain):
    app.command()(command)
app.add_typer(models.app, name="models")
app.add_typer(data.app, name="data")
app.add_typer(evaluate.app, name="evaluate")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"negfocus {negfocus.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    try:
        app()
    except NegfocusError as error:
        sys.exit(printable_lines(f"negfocus: {error}"))
