"""From a recipe for the paper's networks to a finished model folder."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate
from pathlib import Path

import torch

from negfocus.annotator import Annotator, Parser
from negfocus.corpora.examples import Example
from negfocus.model.confidence import Calibration
from negfocus.model.files import pack_weights, read_model, write_model
from negfocus.model.loading import load_predictor
from negfocus.paper import DESIGN
from negfocus.paper.batches import Row, likeliest
from negfocus.paper.fit import fit
from negfocus.paper.networks import focus_network, focus_row, scope_detector, scope_row, sides
from negfocus.paper.recipe import PaperRecipe
from negfocus.paper.settings import Design
from negfocus.paper.system import FOCUS_WEIGHTS, SCOPE_WEIGHTS, PaperSystem
from negfocus.paper.tagger import Tagger
from negfocus.paper.training_sets import TrainingSet, focus_set, scope_set
from negfocus.paper.vectors.frozen import freeze, plan_blocks
from negfocus.paper.vectors.sources import open_sources, pack_sources
from negfocus.scoring.negations import analyse_examples
from negfocus.training.calibration import find_outcomes, fit_calibration
from negfocus.training.gather import Data
from negfocus.training.loop import Progress


def train_paper(recipe: PaperRecipe, data: Data, current: Path, device: str, work: Path, progress: Progress) -> Path:
    """The model is `current`, which finds verbs, roles and mood, with the two networks and their vectors added.

    Recipes that differ only in their variant may have one `work`, and then share the vectors and the scope detector.
    """
    settings, design = recipe.settings, Design(variant=recipe.variant, sizes=recipe.sizes, vectors=recipe.vectors)
    scope, focus = scope_set(recipe, data), focus_set(recipe, data)
    files = pack_sources(recipe, data.files)
    sources = open_sources(files, device)
    blocks = plan_blocks(
        [
            (sources.scope, (one.words for one in scope.instances)),
            (sources.focus, (one.words for one in focus.instances)),
            (sources.scope, (one.words for one in focus.instances if design.reads_scope)),
            (sources.focus, (side for one in focus.instances for side in sides(one, design))),
        ]
    )
    stages = _stages([len(blocks), scope.steps(settings.batch), focus.steps(settings.batch)], progress)
    vectors = freeze(blocks, work / "vectors", next(stages))
    fitted = {}

    def trained(
        name: str, build: Callable[[], Tagger], rows: Sequence[Row], training_set: TrainingSet, saved: str
    ) -> Tagger:
        torch.manual_seed(settings.seed)
        tagger = build().to(device)
        fitted[name] = fit(tagger, rows, training_set, settings, work / f"{saved}.safetensors", next(stages))
        return tagger

    rows = [scope_row(one, vectors[sources.scope]) for one in scope.instances]
    detector = trained("scope", partial(scope_detector, design, sources.scope.width), rows, scope, "scope")
    scopes = [frozenset[int]()] * len(focus.instances)
    if design.reads_scope:
        scopes = likeliest(detector, [scope_row(one, vectors[sources.scope]) for one in focus.instances])
    rows = [focus_row(*pair, design, vectors[sources.focus]) for pair in zip(focus.instances, scopes, strict=True)]
    network = trained("focus", partial(focus_network, design, sources.focus.width), rows, focus, recipe.variant)

    manifest, base = read_model(current)
    files |= {name: content for name, content in base.items() if not name.startswith("paper")}
    files[DESIGN] = design.model_copy(update={"fitted": fitted}).model_dump_json(indent=1).encode()
    files |= {SCOPE_WEIGHTS: _packed(detector), FOCUS_WEIGHTS: _packed(network)}
    write_model(model := work / recipe.variant, manifest.encoder, manifest.config, files)
    if data.calibration:
        _calibrate(model, data.calibration, device)
    return model


def _stages(steps: Sequence[int], progress: Progress) -> Iterator[Progress]:
    """For each stage, a reporter that counts through all of them."""

    def report(before: int, done: int, _: int, loss: float) -> None:
        progress(before + done, sum(steps), loss)

    return (partial(report, before) for before in accumulate(steps, initial=0))


def _packed(tagger: Tagger) -> bytes:
    return pack_weights({name: value.cpu().numpy() for name, value in tagger.state_dict().items()})


def _calibrate(folder: Path, examples: Sequence[Example], device: str) -> None:
    """Only the confidence is fitted. The order of the candidates stays the CRF's."""
    manifest, files = read_model(folder)
    system = PaperSystem(load_predictor(manifest, files, device, 1), files, manifest.calibration, device)
    model = Annotator(Parser(folder), system)
    if outcomes := find_outcomes(model.parser, list(analyse_examples(model, examples))):
        replace(manifest, calibration=fit_calibration(outcomes, Calibration())).write(folder)
