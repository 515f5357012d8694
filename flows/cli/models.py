"""`negfocus models`."""

import json
from typing import Annotated

import typer

from negfocus_flows.cli.diff import diff
from negfocus_flows.cli.run_options import RegistryUrl

app = typer.Typer(help="List, compare, promote and roll back models.", rich_markup_mode=None)
AsJson = Annotated[bool, typer.Option("--json", help="Print each version's whole record.")]


@app.callback(invoke_without_command=True)
def models(context: typer.Context, registry: RegistryUrl = None, as_json: AsJson = False) -> None:
    context.obj = registry
    if context.invoked_subcommand is None:
        list_models(context, registry, as_json)


@app.command("list")
def list_models(context: typer.Context, registry: RegistryUrl = None, as_json: AsJson = False) -> None:
    """List the versions, with a star on the current one."""
    from negfocus.lookup import SHIPPED_NAME
    from negfocus_storage.registry import Registry

    models = Registry(registry or context.obj)
    current = models.current()
    shipped = {"version": models.choose(SHIPPED_NAME).version, "shipped": True, "current": current == SHIPPED_NAME}
    records = models.records()
    for record in records:
        record |= {"shipped": False, "current": record["version"] == current}
    if as_json:
        print(json.dumps([shipped, *records], indent=2))
        return
    print(f"  {'Version':<14}{'Created':<12}{'Focus':>6}{'Roles':>7}  From")
    print(f"{'*' if current == SHIPPED_NAME else ' '} {SHIPPED_NAME} ({shipped['version']})")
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


app.command()(diff)
