import random

import pytest
import torch

import negfocus
from negfocus.corpora import PACKAGED
from negfocus.corpora.labels import read_labels
from negfocus.model.confidence import Calibration, Evidence
from negfocus.model.config import FORMAT_1
from negfocus.model.files import SHIPPED
from negfocus.retraining import train_model
from negfocus.scoring.negations import score_model
from negfocus.text.words import split_words
from negfocus.training.calibration import fit_calibration
from negfocus.training.gather import Data
from negfocus.training.narrowing import narrow
from negfocus.training.recipe import Recipe
from negfocus.training.settings import Settings
from negfocus.training.start import from_encoder, from_model
from tests.tiny import save_tiny_encoder

EXAMPLES = [one for one in read_labels(str(PACKAGED / "written-1.jsonl.gz")) if len(one.text) < 45][:12]


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return save_tiny_encoder(tmp_path_factory.mktemp("encoder"))


def train(encoder, work, epochs, progress=lambda *_: None, **settings):
    recipe = Recipe(encoder=encoder, feed_forward=48, stages=[{"epochs": epochs, "shares": {}}], settings=settings)
    return negfocus.load(train_model(recipe, Data(own=EXAMPLES), SHIPPED, "cpu", work, progress))


def test_a_new_model_learns_its_labels(encoder, tmp_path):
    scores = score_model(train(encoder, tmp_path, 70, head_rate=5e-3).annotator, EXAMPLES).scores()
    assert min(scores[name] for name in ("detection_f1", "roles_f1", "scope_token_f1", "focus_end_to_end")) >= 85


def test_resumed_training_gives_the_same_model_as_unbroken_training(encoder, tmp_path):
    steps = []

    def die_at_the_second(step, total, loss):
        steps.append(step)
        if steps == [1, 2]:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(encoder, tmp_path / "broken", 4, die_at_the_second, checkpoint_seconds=0)
    resumed = train(encoder, tmp_path / "broken", 4, die_at_the_second, checkpoint_seconds=0)
    assert steps == [1, 2, 3, 4]
    assert resumed.version == train(encoder, tmp_path / "whole", 4).version


def test_pruning_keeps_the_lowest_layers_as_they_were_trained():
    whole, pruned = (from_model(SHIPPED, Settings(), layers)[0].state_dict() for layers in (None, 2))
    assert {name.split(".")[4] for name in whole.keys() - pruned.keys()} == {"2", "3", "4", "5"}
    assert all(value.equal(whole[name]) for name, value in pruned.items())


def test_narrowing_drops_the_neurons_that_repeat_others(encoder):
    network, tokenizer = from_encoder(encoder, None, FORMAT_1, Settings())
    layer = network.words.transformer.encoder.layer[0]
    with torch.no_grad():
        layer.intermediate.dense.weight[:] = torch.randn(24, 32).repeat(3, 1)[:64]
        layer.output.dense.weight.normal_()
    sentences = [split_words(one.text) for one in EXAMPLES]
    batch = list(map(torch.from_numpy, tokenizer.batch(sentences)))
    before = network.eval().words(*batch)[0]
    narrow(network.words, tokenizer, sentences, 56)
    assert layer.output.dense.weight.shape == (32, 56) == (32, network.words.transformer.config.intermediate_size)
    assert (network.words(*batch)[0] - before).abs().mean() < 0.005


def test_a_missing_encoder_is_named(tmp_path):
    with pytest.raises(negfocus.NegfocusError, match="cannot be loaded"):
        train(str(tmp_path), tmp_path, 1)


def test_calibration_tempers_an_overconfident_model():
    rng = random.Random(0)
    evidence = Evidence((6.0, 0.0), (1.0, 1.0), 1.0)
    fitted = fit_calibration([(evidence, rng.random() < 0.7) for _ in range(200)], Calibration())
    assert fitted.confidences(evidence)[0] == pytest.approx(0.7, abs=0.05)
