"""`negfocus serve`."""

from typing import Annotated

import typer

from negfocus_flows.cli import read_options as reads
from negfocus_flows.cli import run_options as runs


def serve(
    context: typer.Context,
    inputs: Annotated[
        list[str], typer.Option("--input", metavar="INPUT", help="A file, folder, glob or URL. May be repeated.")
    ],
    out: runs.Out,
    cron: Annotated[str, typer.Option(metavar="EXPR", help="When to annotate.")] = "0 2 * * *",
    timezone: Annotated[str, typer.Option(metavar="NAME", help="The schedule's, such as Europe/Paris.")] = "UTC",
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Where the server listens.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="N", help="The server's port.")] = 4200,
    model: runs.ModelName = None,
    registry: runs.RegistryUrl = None,
    data: runs.DataFolder = "data",
    refresh: runs.Refresh = False,
    prune: runs.Prune = False,
    strict: runs.Strict = False,
    scheduler: runs.SchedulerAddress = None,
    workers: runs.Workers = None,
    device: runs.Device = runs.DeviceName.auto,
    text_field: reads.TextField = None,
    id_field: reads.IdField = None,
    title_field: reads.TitleField = None,
    url_field: reads.UrlField = None,
    date_field: reads.DateField = None,
    encoding: reads.Encoding = None,
    date_order: reads.DateOrder = None,
    keep_text: reads.KeepText = False,
) -> None:
    """Serve the deployments annotate-corpus/nightly and retrain/manual until stopped."""
    from negfocus_flows.runtime.server import configured_api, prefect_api
    from negfocus_storage.dataset.layout import prepare
    from negfocus_storage.folder import absolute
    from negfocus_storage.inputs import check_inputs
    from negfocus_storage.registry import Registry

    reading = runs.read_options(context.params)
    # A glob may match nothing until the first night.
    check_inputs([pattern for pattern in inputs if "*" not in pattern])
    models = Registry(registry)
    models.choose(model)
    own_server = configured_api() is None

    from negfocus_flows.deployments import nightly_schedule, serve_deployments

    schedule = nightly_schedule(cron, timezone)
    shared = {"registry": models.url, "scheduler": scheduler, "device": device.value}
    annotating = shared | {
        "inputs": [absolute(pattern) for pattern in inputs],
        "out": prepare(out).url,
        "model": model,
        "refresh": refresh,
        "prune": prune,
        "strict": strict,
        "workers": workers,
        "reading": reading.model_dump(),
    }
    with prefect_api((host, port)) as url:
        serve_deployments(url, own_server, schedule, annotating, shared | {"data": absolute(data)})
