"""`negfocus evaluate`."""

from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from negfocus.display.controls import json_text
from negfocus.errors import NegfocusError, require
from negfocus_flows.cli.run_options import ModelName, RegistryUrl

if TYPE_CHECKING:
    from negfocus.annotator import Annotator

app = typer.Typer(help="Score a model against labelled data.", no_args_is_help=True, rich_markup_mode=None)
Gold = Annotated[str, typer.Argument(metavar="GOLD", help="The labelled file.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Out = Annotated[str | None, typer.Option("--out", metavar="FILE", help="Write the model's predictions here.")]
Device = Annotated[str, typer.Option("--device", help="cpu, cuda, or cpu-float for plain torch.")]


class GoldFormat(StrEnum):
    labels = "labels"
    propbank = "propbank"
    pb_foc = "pb-foc"


@app.command()
def scope(
    gold: Gold,
    predictions: Annotated[
        str | None, typer.Option(metavar="FILE", help="Score these, in GOLD's format, instead of a model's.")
    ] = None,
    out: Out = None,
    model: ModelName = None,
    registry: RegistryUrl = None,
    device: Device = "cpu",
    as_json: AsJson = False,
) -> None:
    """Score scopes in the *SEM 2012 format by that task's measures. A model is given the gold cues."""
    from rich.console import Console

    from negfocus.corpora.cdsco import to_blocks
    from negfocus.corpora.lines import write_blocks
    from negfocus.display.scores import show_scopes
    from negfocus.scoring import scopes

    _check(gold, out, bool(predictions), unused_model=model)
    sentences = scopes.read_gold(gold)
    if predictions:
        predicted = scopes.read_predictions(predictions, sentences)
    else:
        predicted = scopes.predict(_load(model, registry, device), sentences)
    if out:
        write_blocks(out, to_blocks(predicted))
    scores = scopes.score_scopes(sentences, predicted)
    if as_json:
        print(json_text(scores))
        return
    show_scopes(scores, Console(highlight=False))
    if not predictions:
        print("The model was given the cues, and predicts no events: only the scopes judge it.")


@app.command()
def focus(
    gold: Gold,
    format: Annotated[GoldFormat | None, typer.Option(help="GOLD's format. Default: told from the file.")] = None,
    predictions: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Score these, in PB-FOC's format, instead of a model's. Repeat to compare."),
    ] = None,
    given_roles: Annotated[
        bool, typer.Option("--given-roles", help="Give the model the verbs and roles, as PB-FOC always does.")
    ] = False,
    out: Out = None,
    analysis: Annotated[
        bool, typer.Option("--analysis", help="Add results by role, length and verb class, and the types of error.")
    ] = False,
    model: ModelName = None,
    registry: RegistryUrl = None,
    device: Device = "cpu",
    as_json: AsJson = False,
) -> None:
    """Score the focus. On labelled sentences also detection, roles, scope, mood and the confidence."""
    from rich.console import Console

    from negfocus.display.scores import show_focus
    from negfocus.scoring.focus import report, systems
    from negfocus.scoring.focus.gold import read_gold, recognise

    _check(gold, out, bool(predictions), unused_model=None if analysis else model)
    kind = format.value if format else recognise(gold)
    labelled = read_gold(gold, kind)
    given_roles = given_roles or kind == "pb-foc"
    official = bool(predictions or given_roles or out or analysis)
    if official and not labelled.cases:
        raise NegfocusError(f"{gold} holds no negation with a labelled focus.")
    loaded = cache(lambda: _load(model, registry, device))
    whole: dict[str, Any] = {}
    if predictions:
        found = [systems.read_system(path, labelled) for path in dict.fromkeys(predictions)]
    elif given_roles:
        found = [systems.given_roles(loaded(), labelled)]
    else:
        system, scorer = systems.end_to_end(loaded(), labelled)
        found, whole = (
            [system],
            {**scorer.scores(), "by_cue_kind": scorer.by_kind(), "by_confidence": scorer.coverage()},
        )
    if out:
        systems.write_system(out, found[0], labelled)
    if not official:
        _show(whole, as_json)
        return
    if analysis:
        scores = report.analyse(
            labelled.cases, found, loaded().system.scopes([case.instance for case in labelled.cases])
        )
    else:
        scores = report.compare(labelled.cases, found)
    if as_json:
        print(json_text(whole | scores))
        return
    if whole:
        _show(whole, as_json)
        print()
    show_focus(scores, Console(highlight=False))


@app.command()
def alternatives(
    gold: Gold,
    predictions: Annotated[
        str | None, typer.Option(metavar="FILE", help="Score these, one a line, instead of the model's.")
    ] = None,
    model: ModelName = None,
    registry: RegistryUrl = None,
    as_json: AsJson = False,
) -> None:
    """Score affirmative alternatives against AFIN, beside two baselines."""
    require("train", "negfocus evaluate alternatives")
    from negfocus.scoring.alternatives import score_alternatives

    _show(score_alternatives(gold, None if predictions else _load(model, registry, "cpu"), predictions), as_json)


def _check(gold: str, out: str | None, from_file: bool, unused_model: str | None) -> None:
    if from_file and (out or unused_model):
        option = "--out" if out else "--model"
        raise NegfocusError(f"{option} is for a model's predictions, and --predictions scores a file. Leave one out.")
    if out and Path(out).expanduser().resolve() == Path(gold).expanduser().resolve():
        raise NegfocusError(f"--out would overwrite the labels in {gold}. Name another file.")


def _load(name: str | None, registry: str | None, device: str) -> "Annotator":
    from negfocus_storage.registry import Registry

    return Registry(registry).choose(name).load(device).annotator


def _show(scores: dict[str, Any], as_json: bool) -> None:
    import yaml

    print(json_text(scores) if as_json else yaml.safe_dump(scores, sort_keys=False, default_flow_style=None).strip())
