"""`negfocus annotate`."""

from importlib import import_module
from typing import TYPE_CHECKING, Annotated, Any

import typer

from negfocus.display.controls import printable_lines
from negfocus_flows.cli.run_options import Notify, Out, flow_parameters, with_run_options

if TYPE_CHECKING:
    from negfocus_flows.annotate.request import Request


@with_run_options(scheduled=False)
def annotate(
    inputs: Annotated[list[str], typer.Argument(metavar="INPUT...", help="Files, folders, globs or fsspec URLs.")],
    out: Out,
    notify: Notify = None,
    **flags: Any,
) -> None:
    """Add the inputs' new and edited articles to a Parquet dataset."""
    from negfocus_flows.runtime.local import import_for_workers
    from negfocus_flows.runtime.notify import notify_to, watched
    from negfocus_flows.runtime.server import prefect_api

    notify_to(notify)
    if flags["dry_run"]:
        from negfocus_flows.annotate.preview import preview

        print(printable_lines(preview(_checked(inputs, out, flags))))
        return
    if not flags["scheduler"]:
        import_for_workers()
    with watched(f"the run into {out}"), prefect_api(meanwhile=lambda: _get_ready(inputs, out, flags)):
        from negfocus_flows.annotate.flow import annotate_corpus

        summary = annotate_corpus(inputs, out, **flow_parameters(flags))
    print(printable_lines(summary))


def _checked(inputs: list[str], out: str, flags: dict[str, Any]) -> "Request":
    from negfocus.paper.allennlp.process import find_python
    from negfocus_flows.annotate.request import Request
    from negfocus_storage.inputs import check_inputs

    parameters = flow_parameters(flags)
    check_inputs(inputs)
    if flags["srl"] == "allennlp" and flags["srl_model"] and not (flags["scheduler"] or flags["dry_run"]):
        find_python()
    return Request.of(inputs, out, **parameters)


def _get_ready(inputs: list[str], out: str, flags: dict[str, Any]) -> None:
    """All that needs no server, while that starts. A mistake is named before anything is made."""
    from negfocus_storage.dataset.layout import prepare
    from negfocus_tasks.gpus import local_gpus

    options = _checked(inputs, out, flags).options
    if options.device == "cuda" and not options.scheduler:
        local_gpus("cuda")
    prepare(out)
    for module in ("negfocus_flows.annotate.flow", "pandas", "fastapi"):  # pyarrow and Prefect want the last two
        import_module(module)
