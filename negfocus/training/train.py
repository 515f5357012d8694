"""From a recipe and its data to a finished model folder."""

from pathlib import Path

from negfocus.paper.train import train_paper
from negfocus.training.calibration import calibrate
from negfocus.training.export import export
from negfocus.training.gather import Data
from negfocus.training.loop import Progress, fit
from negfocus.training.recipe import PaperRecipe, Recipe
from negfocus.training.schedule import plan_epochs
from negfocus.training.start import from_encoder, from_model


def train_model(
    recipe: Recipe | PaperRecipe, data: Data, current: Path, device: str, work: Path, progress: Progress
) -> Path:
    """`work` keeps the checkpoint, and gets the model."""
    if isinstance(recipe, PaperRecipe):
        return train_paper(recipe, data, current, device, work, progress)
    if recipe.encoder:
        network, speller = from_encoder(recipe.encoder, recipe.layers, recipe.settings)
    else:
        network, speller = from_model(current, recipe.settings, recipe.layers)
    epochs = plan_epochs(recipe, data.corpora, data.own)
    fit(network.to(device), speller, epochs, recipe.settings, work / "checkpoint.safetensors", progress)
    export(network, speller, work / "model")
    calibrate(work / "model", data.calibration)
    return work / "model"
