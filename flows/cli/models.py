"""`negfocus models`."""

import json
from typing import Annotated

import typer

from negfocus_flows.cli.run_options import RegistryUrl

app = typer.Typer(help="List, promote and roll back models.", rich_markup_mode=None)
AsJson = Annotated[bool, typer.Option("--json", help="Print each version's whole record.")]


@app.callback(invoke_without_command=True)
def models(context: typer.Context, registry: RegistryUrl = None, as_json: AsJson = False) -> None:
    context.obj = registry
    if context.invoked_subcommand is None:
        list_models(context, registry, as_json)


@app.command("list")
def list_models(context: typer.Context, registry: RegistryUrl = None, as_json: AsJson = False) -> None:
    """List the versions, with a star on the current one."""
    from negfocus_storage.registry import SHIPPED_NAME, Registry

    models = Registry(registry or context.obj)
    current = models.current()
    records = [record | {"current": record["version"] == current} for record in models.records()]
    if as_json:
        print(json.dumps(records, indent=2))
        return
    print(f"  {'Version':<14}{'Created':<12}{'Focus':>6}{'Roles':>7}  From")
    print(f"{'*' if current == SHIPPED_NAME else ' '} {SHIPPED_NAME}")
    for record in records:
        focus, roles = (record["scores"].get(name, "-") for name in ("focus_end_to_end", "roles_f1"))
        mark = "*" if record["current"] else " "
        print(
            f"{mark} {record['version']:<14}{record['created'][:10]:<12}{focus:>6}{roles:>7}  {record['started_from']}"
        )
    print(f"\nEach version is a folder in {models.url}/versions.")


@app.command()
def promote(context: typer.Context, version: str, registry: RegistryUrl = None) -> None:
    """Make a version, or 'shipped', the current model, whatever its scores."""
    from negfocus_storage.registry import Registry

    Registry(registry or context.obj).promote(version)
    print(f"{version} is now the current model.")


@app.command()
def rollback(context: typer.Context, registry: RegistryUrl = None) -> None:
    """Undo the last promotion."""
    from negfocus_storage.registry import Registry

    print(f"{Registry(registry or context.obj).roll_back()} is the current model again.")
