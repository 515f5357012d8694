"""`negfocus evaluate`."""

import json
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

from negfocus.errors import NegfocusError
from negfocus_flows.cli.run_options import ModelName, RegistryUrl

if TYPE_CHECKING:
    from negfocus import Model

app = typer.Typer(help="Score a model against labelled data.", no_args_is_help=True, rich_markup_mode=None)
Gold = Annotated[str, typer.Argument(metavar="GOLD", help="The labelled file.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


class GoldFormat(StrEnum):
    labels = "labels"
    propbank = "propbank"


@app.command()
def focus(
    gold: Gold,
    format: Annotated[GoldFormat, typer.Option(help="GOLD's format.")] = GoldFormat.labels,
    model: ModelName = None,
    registry: RegistryUrl = None,
    device: Annotated[str, typer.Option(help="cpu, cuda, or cpu-float for plain torch.")] = "cpu",
    as_json: AsJson = False,
) -> None:
    """Score detection, roles, scope, mood, focus and the confidence on labelled sentences."""
    from negfocus.scoring.negations import score_model
    from negfocus.training.gather import read_corpus

    examples = list(read_corpus(format.value, gold))
    if not examples:
        raise NegfocusError(f"{gold} holds no labelled sentence.")
    scorer = score_model(_load(model, registry, device), examples)
    _show({**scorer.scores(), "by_confidence": scorer.coverage()}, as_json)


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
    from negfocus.scoring.alternatives import score_alternatives

    _show(score_alternatives(gold, None if predictions else _load(model, registry, "cpu"), predictions), as_json)


def _load(name: str | None, registry: str | None, device: str) -> "Model":
    from negfocus_storage.registry import Registry

    return Registry(registry).choose(name).load(device)


def _show(scores: dict[str, Any], as_json: bool) -> None:
    import yaml

    print(json.dumps(scores) if as_json else yaml.safe_dump(scores, sort_keys=False, default_flow_style=None).strip())
