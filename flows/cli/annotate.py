"""`negfocus annotate`."""

from importlib import import_module
from typing import Annotated

import typer

from negfocus.display.controls import printable_lines
from negfocus_flows.cli import read_options as reads
from negfocus_flows.cli import run_options as runs


def annotate(
    context: typer.Context,
    inputs: Annotated[list[str], typer.Argument(metavar="INPUT...", help="Files, folders, globs or fsspec URLs.")],
    out: runs.Out,
    model: runs.ModelName = None,
    registry: runs.RegistryUrl = None,
    srl: runs.Srl = runs.SrlName.builtin,
    srl_model: runs.SrlModel = None,
    refresh: runs.Refresh = False,
    prune: runs.Prune = False,
    verify: Annotated[bool, typer.Option("--verify", help="Check every output file's checksum first.")] = False,
    strict: runs.Strict = False,
    limit: Annotated[int | None, typer.Option(min=1, max=20_000, metavar="N", help="Read only N new records.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List what would be done, and write nothing.")] = False,
    scheduler: runs.SchedulerAddress = None,
    workers: runs.Workers = None,
    device: runs.Device = runs.DeviceName.auto,
    shard_mb: Annotated[
        float | None, typer.Option(min=0.001, metavar="MB", help="Text in a shard. Default: 0.5 to 16, by the work.")
    ] = None,
    text_field: reads.TextField = None,
    id_field: reads.IdField = None,
    title_field: reads.TitleField = None,
    url_field: reads.UrlField = None,
    date_field: reads.DateField = None,
    encoding: reads.Encoding = None,
    date_order: reads.DateOrder = None,
    keep_text: reads.KeepText = False,
) -> None:
    """Annotate new and changed inputs into a Parquet dataset."""
    from negfocus.paper.allennlp.process import find_python
    from negfocus_flows.annotate.plan import preview
    from negfocus_flows.runtime.server import prefect_api
    from negfocus_storage.dataset.layout import prepare
    from negfocus_storage.inputs import check_inputs
    from negfocus_storage.registry import Registry
    from negfocus_tasks.workers import local_gpus

    reading = runs.read_options(context.params)
    check_inputs(inputs)
    if srl == "allennlp" and srl_model and not (scheduler or dry_run):
        find_python()
    version = Registry(registry).choose(model).with_roles(srl.value, srl_model).version
    if dry_run:
        print(printable_lines(preview(inputs, out, reading, version if refresh else None, prune)))
        return
    if device == "cuda" and not scheduler:
        local_gpus("cuda")
    prepare(out)
    with prefect_api(meanwhile=lambda: import_module("negfocus_flows.annotate.flow")):
        from negfocus_flows.annotate.flow import annotate_corpus

        summary = annotate_corpus(
            inputs,
            out,
            model=model,
            registry=registry,
            srl=srl.value,
            srl_model=srl_model,
            refresh=refresh,
            prune=prune,
            verify=verify,
            strict=strict,
            limit=limit,
            scheduler=scheduler,
            workers=workers,
            device=device.value,
            shard_mb=shard_mb,
            reading=reading,
        )
    print(printable_lines(summary))
