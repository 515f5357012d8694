"""From a recipe and its data to a finished model folder."""

from dataclasses import replace
from itertools import chain
from pathlib import Path

from negfocus.alternatives.judge import Judge
from negfocus.model.files import Manifest
from negfocus.training.calibration import calibrate
from negfocus.training.export import export
from negfocus.training.gather import Data
from negfocus.training.judging import fit_judge
from negfocus.training.loop import Progress, fit
from negfocus.training.narrowing import narrow
from negfocus.training.recipe import Recipe
from negfocus.training.schedule import plan_epochs
from negfocus.training.start import from_encoder, from_model, new_config

_NARROWED_ON = 2000  # sentences


def train_network(recipe: Recipe, data: Data, current: Path, device: str, work: Path, progress: Progress) -> Path:
    if recipe.encoder:
        examples = chain(data.own, *(corpus for name, corpus in data.corpora.items() if name in recipe.trained))
        config = new_config(recipe.shape, examples)
        network, tokenizer = from_encoder(recipe.encoder, recipe.layers, config, recipe.settings)
    else:
        network, tokenizer = from_model(current, recipe.settings, recipe.layers)
    labelled = [one for one in data.own if one.frames or one.settled_cues or not one.verdicts]
    epochs = plan_epochs(recipe, data.corpora, labelled, network.config, tokenizer)
    if recipe.feed_forward:
        narrow(network.words, tokenizer, [one.words for one in epochs[-1][-_NARROWED_ON:]], recipe.feed_forward)
    fit(network.to(device), tokenizer, epochs, recipe.settings, work / "checkpoint.safetensors", progress)
    export(network, tokenizer, model := work / "model")
    if data.calibration and recipe.shape.context_embedding:
        calibrate(model, data.calibration)
    elif not recipe.encoder:
        replace(Manifest.read(model), calibration=Manifest.read(current).calibration).write(model)
    if recipe.shape.context_embedding:
        verdicts = {name: (recipe.corpora[name], data.corpora.get(name, [])) for name in recipe.verdicts}
        fit_judge(model, verdicts, data.own, None if recipe.encoder else Judge.read(current))
    return model
