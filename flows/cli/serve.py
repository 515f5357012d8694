"""`negfocus serve`."""

from typing import Annotated, Any

import typer

from negfocus_flows.cli.run_options import DataFolder, Notify, Out, flow_parameters, with_run_options


@with_run_options(scheduled=True)
def serve(
    inputs: Annotated[
        list[str], typer.Option("--input", metavar="INPUT", help="A file, folder, glob or URL. May be repeated.")
    ],
    out: Out,
    cron: Annotated[str, typer.Option(metavar="EXPR", help="When to annotate.")] = "0 2 * * *",
    timezone: Annotated[str, typer.Option(metavar="NAME", help="The schedule's, such as Europe/Paris.")] = "UTC",
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Where the server listens.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="N", help="The server's port.")] = 4200,
    data: DataFolder = "data",
    notify: Notify = None,
    **flags: Any,
) -> None:
    """Serve the deployments annotate-corpus/nightly and retrain/manual until stopped."""
    from negfocus_flows.annotate.request import Request
    from negfocus_flows.runtime.notify import notify_to
    from negfocus_flows.runtime.server import configured_api, prefect_api
    from negfocus_storage.dataset.layout import prepare
    from negfocus_storage.folder import absolute
    from negfocus_storage.inputs import check_inputs
    from negfocus_storage.registry import Registry

    notify_to(notify)
    parameters = flow_parameters(flags | {"registry": Registry(flags["registry"]).url})
    # A glob may match nothing until the first night.
    check_inputs([pattern for pattern in inputs if "*" not in pattern])
    Request.of(inputs, out, **parameters)
    own_server = configured_api() is None

    from negfocus_flows.deployments import nightly_parameters, nightly_schedule, serve_deployments

    schedule = nightly_schedule(cron, timezone)
    annotating = nightly_parameters(inputs, prepare(out).url, parameters)
    retraining = {name: parameters[name] for name in ("registry", "scheduler", "device")} | {"data": absolute(data)}
    with prefect_api((host, port)) as url:
        serve_deployments(url, own_server, schedule, annotating, retraining)
