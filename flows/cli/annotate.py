"""`negfocus annotate`."""

from importlib import import_module
from typing import Annotated, Any

import typer

from negfocus.display.controls import printable_lines
from negfocus_flows.cli.run_options import Out, flow_parameters, with_run_options


@with_run_options(scheduled=False)
def annotate(
    inputs: Annotated[list[str], typer.Argument(metavar="INPUT...", help="Files, folders, globs or fsspec URLs.")],
    out: Out,
    **flags: Any,
) -> None:
    """Add the inputs' new and edited articles to a Parquet dataset."""
    from negfocus.paper.allennlp.process import find_python
    from negfocus_flows.annotate.preview import preview
    from negfocus_flows.annotate.request import Request
    from negfocus_flows.runtime.server import prefect_api
    from negfocus_storage.dataset.layout import prepare
    from negfocus_storage.inputs import check_inputs
    from negfocus_tasks.workers import local_gpus

    parameters = flow_parameters(flags)
    check_inputs(inputs)
    if flags["srl"] == "allennlp" and flags["srl_model"] and not (flags["scheduler"] or flags["dry_run"]):
        find_python()
    request = Request.of(inputs, out, **parameters)
    if request.options.dry_run:
        print(printable_lines(preview(request)))
        return
    if request.options.device == "cuda" and not request.options.scheduler:
        local_gpus("cuda")
    prepare(out)
    with prefect_api(meanwhile=lambda: import_module("negfocus_flows.annotate.flow")):
        from negfocus_flows.annotate.flow import annotate_corpus

        summary = annotate_corpus(inputs, out, **parameters)
    print(printable_lines(summary))
