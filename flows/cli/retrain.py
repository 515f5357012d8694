"""`negfocus retrain`."""

from importlib import import_module
from typing import Annotated, Any

import typer

from negfocus.display.controls import printable_lines
from negfocus_flows.cli import run_options as runs


def retrain(
    labels: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="Your labels, to go on from the current model with.")
    ] = None,
    cd_sco: Annotated[list[str] | None, typer.Option(metavar="FILE", help="Scopes in the *SEM 2012 format.")] = None,
    propbank: Annotated[list[str] | None, typer.Option(metavar="FILE", help="PropBank frames in JSON Lines.")] = None,
    pb_foc: Annotated[list[str] | None, typer.Option(metavar="FILE", help="Foci in PB-FOC's format.")] = None,
    recipe: Annotated[
        str | None, typer.Option(metavar="NAME", help="shipped, continue, pruned, cd-sco, paper, or a TOML file.")
    ] = None,
    encoder: Annotated[
        str | None, typer.Option(metavar="NAME", help="Start afresh from this Hugging Face name or folder.")
    ] = None,
    epochs: Annotated[int | None, typer.Option(min=1, metavar="N", help="Epochs in each stage.")] = None,
    seed: Annotated[int | None, typer.Option(min=0, max=2**31 - 1, metavar="N", help="Another random seed.")] = None,
    variant: Annotated[
        str | None, typer.Option(metavar="NAME", help="Recipe paper: nn, nn+scope, nn+context or nn+scope+context.")
    ] = None,
    glove: Annotated[str | None, typer.Option(metavar="FILE", help="Recipe paper: GloVe's vectors, as text.")] = None,
    elmo_options: Annotated[str | None, typer.Option(metavar="FILE", help="Recipe paper: ELMo's JSON file.")] = None,
    elmo_weights: Annotated[str | None, typer.Option(metavar="FILE", help="Recipe paper: ELMo's HDF5 file.")] = None,
    patience: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Recipe paper: stop after this many epochs with no gain.")
    ] = None,
    data: runs.DataFolder = "data",
    registry: runs.RegistryUrl = None,
    checkpoints: Annotated[
        str | None, typer.Option(metavar="DIR", help="On the worker's disk. Default: the user's cache folder.")
    ] = None,
    promote: Annotated[bool, typer.Option(help="Make the candidate current if it is no worse.")] = True,
    scheduler: runs.SchedulerAddress = None,
    device: runs.Device = "auto",
) -> None:
    """Train a model, compare it with the current one, register it, and promote it if it is no worse."""
    from negfocus.retraining import choose_recipe
    from negfocus_flows.runtime.server import prefect_api

    paper: dict[str, Any] = {"variant": variant, "patience": patience}
    paper |= {"glove": glove, "elmo_options": elmo_options, "elmo_weights": elmo_weights}
    choose_recipe(recipe, encoder, bool(labels or cd_sco or propbank or pb_foc), epochs, seed, **paper)
    with prefect_api(meanwhile=lambda: import_module("negfocus_flows.retrain")):
        from negfocus_flows.retrain import retrain as retrain_flow

        summary = retrain_flow(
            labels,
            cd_sco=cd_sco,
            propbank=propbank,
            pb_foc=pb_foc,
            recipe=recipe,
            encoder=encoder,
            epochs=epochs,
            seed=seed,
            data=data,
            registry=registry,
            checkpoints=checkpoints,
            promote=promote,
            scheduler=scheduler,
            device=device,
            **paper,
        )
    print(printable_lines(summary))
