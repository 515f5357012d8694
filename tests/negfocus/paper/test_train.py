import shutil
import subprocess
import sys

import numpy as np
import pytest

import negfocus
from negfocus.corpora.pbfoc import to_rows, with_focus
from negfocus.model.files import SHIPPED, read_model
from negfocus.model.instance import Instance
from negfocus.paper import DESIGN
from negfocus.paper.allennlp.elmo import Elmo
from negfocus.paper.settings import Design
from negfocus.paper.training_sets import focus_set, scope_set
from negfocus.paper.vectors.sources import open_sources
from negfocus.retraining import choose_recipe, read_recipe, train_model
from negfocus.text.passages import passage_of
from negfocus.training.gather import gather
from tests.negfocus.paper.toy import write_toy
from tests.running import ROOT


def instance(verb, subject="Trams"):
    roles = (("ARG1", range(1)), ("ARGM-TMP", range(4, 6)))
    return Instance((subject, "did", "not", verb, "at", "night", "."), (2,), 3, roles, ("Look", "."))


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    write_toy(folder := tmp_path_factory.mktemp("toy"))
    return folder


def train(toy, work, progress=lambda *_: None, current=SHIPPED, epochs=None, seed=None, settings=(), **options):
    recipe = choose_recipe(str(toy / "toy.toml"), None, False, epochs, seed, **options)
    recipe = recipe.model_copy(update={"settings": recipe.settings.model_copy(update=dict(settings))})
    return train_model(recipe, gather(recipe, str(toy), []), current, "cpu", work, progress)


@pytest.fixture(scope="module")
def folder(toy):
    """A model whose GloVe file is gone."""
    glove = shutil.copy(toy / "glove.txt", toy / "gone.txt")
    folder = train(toy, toy / "work", variant="nn+scope+context", glove=str(glove))
    glove.unlink()
    return folder


@pytest.fixture(scope="module")
def paper(folder):
    return negfocus.load(folder)


def test_both_networks_learn_their_labels(paper):
    instances = [instance(verb) for verb in ("run", "sail", "stop")]
    assert paper.annotator.system.scopes(instances) == [{3, 4, 5}] * 3
    assert paper.annotator.system.foci(instances) == [{4, 5}, {0}, {3}]


def test_annotate_takes_scope_and_focus_from_the_networks_and_the_rest_from_the_default_model(paper, model):
    texts = [f"Look. Trams did not {verb} at night." for verb in ("run", "sail", "stop")]
    found, plain = ([own for [own] in one.annotate(texts)] for one in (paper, model))
    assert [one.focus_text for one in found] == ["at night", "Trams", "stop"]
    assert [one.scope_text for one in found] == ["run at night", "sail at night", "stop at night"]
    assert [(one.verb, one.roles, one.mood) for one in found] == [(one.verb, one.roles, one.mood) for one in plain]
    assert (found[2].focus_role, found[2].model_version) == ("V", paper.version)
    for one in found:
        assert 0 < one.focus_confidence + sum(other.confidence for other in one.runners_up) <= 1.001


def test_a_context_variant_reads_the_sentences_on_either_side(paper):
    around = [("Look.", "Listen."), ("", ""), ("Listen.", "Look.")]
    passages = [passage_of("Trams did not run at night.", *pair) for pair in around]
    inside, alone, swapped = (own[0].evidence.scores for own in paper.annotator.analyse(passages))
    assert inside != pytest.approx(alone, abs=1e-3) and inside != pytest.approx(swapped, abs=1e-3)


def test_a_model_says_what_stood_in(folder, toy):
    vectors = Design.model_validate_json((folder / DESIGN).read_bytes()).vectors
    assert vectors == f"GloVe, and {toy / 'encoder'} standing in for ELMo"


def test_resumed_training_gives_the_same_model_as_unbroken_training(toy, tmp_path):
    steps, options = [], {"epochs": 2, "settings": {"checkpoint_seconds": 0}}

    def die_in_the_last_epoch(step, total, loss):
        steps.append(step)
        if step == total and steps.count(step) == 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(toy, tmp_path / "broken", die_in_the_last_epoch, **options)
    resumed = train(toy, tmp_path / "broken", die_in_the_last_epoch, **options)
    assert steps == [*range(1, 14), *range(10, 14)]  # a block of vectors, two epochs of 2 batches, and two of 4
    whole, other = (train(toy, tmp_path / str(seed), seed=seed, **options) for seed in (0, 1))
    assert (resumed / "model.json").read_text() == (whole / "model.json").read_text()
    assert (other / "paper-focus.safetensors").read_bytes() != (whole / "paper-focus.safetensors").read_bytes()


def test_with_elmo_and_glove_nothing_stands_in_even_over_a_model_that_had_a_stand_in(toy, folder, tiny_elmo, tmp_path):
    files = {"glove": "glove.txt", "elmo_options": tiny_elmo[0], "elmo_weights": tiny_elmo[1]}
    trained = train(toy, tmp_path, current=folder, settings={"focus_epochs": 1}, **files)
    assert Design.model_validate_json((trained / DESIGN).read_bytes()).vectors == "ELMo and GloVe"
    assert not list(trained.glob("paper-encoder*"))
    words, packed = [instance("run").words], open_sources(read_model(trained)[1], "cpu")
    np.testing.assert_allclose(packed.focus.embed(words), Elmo(*tiny_elmo).embed(words), atol=1e-6)
    assert (packed.scope.width, packed.focus.width) == (12, 32)


def write_pbfoc(path, count):
    """The focus crosses roles."""
    sentences = []
    for number in range(count):
        before, target, after = to_rows(instance("run", f"Tram{number}"))
        sentences += [before, with_focus(target, frozenset({3, 4})), after]
    path.write_text("\n".join("".join(" ".join(row) + "\n" for row in rows) for rows in sentences))
    return str(path)


def test_a_pbfoc_file_is_all_that_the_focus_network_learns_from_word_for_word(toy, tmp_path):
    recipe = read_recipe("paper")
    data = gather(recipe, str(toy), [("pb-foc", write_pbfoc(tmp_path / "pb", 100)), ("cd-sco", str(toy / "scope.txt"))])
    focus = focus_set(recipe, data)
    assert (len(focus.train), len(focus.dev), set(focus.inside)) == (95, 5, {frozenset({3, 4})})
    assert focus.instances[0].previous == ("Look", ".")
    assert len(scope_set(recipe, data).instances) == 27
    settings = recipe.settings
    assert (recipe.variant, settings.rate, settings.batch, settings.patience) == ("nn+scope", 0.001, 24, 50)


def test_one_sentence_is_too_few(toy):
    recipe = read_recipe(str(toy / "toy.toml"))
    with pytest.raises(negfocus.NegfocusError, match="at least 2 sentences with a labelled focus, and has 1"):
        focus_set(recipe, gather(recipe, str(toy), [("pb-foc", write_pbfoc(toy / "one", 1))]))


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("shipped", {"elmo_options": "a.json"}, "--elmo-options is for the paper's networks"),
        (None, {"elmo_options": "a.json"}, "needs both --elmo-options and --elmo-weights"),
        (None, {"variant": "scope"}, r"variant Input should be 'nn', 'nn\+scope'"),
        (None, {"glove": "absent.txt"}, "absent.txt does not exist. Name the file with --glove"),
    ],
)
def test_a_wrong_option_is_explained(tmp_path, name, options, message):
    with pytest.raises(negfocus.NegfocusError, match=message):
        gather(choose_recipe(name, None, False, None, None, **options), str(tmp_path), [])


def test_the_table_2_command_scores_every_variant_on_pbfoc(toy, tmp_path):
    command = [sys.executable, ROOT / "benchmarks/variants.py", "--recipe", toy / "toy.toml", "--data", toy]
    command += ["--train", write_pbfoc(tmp_path / "train", 30), "--test", write_pbfoc(tmp_path / "test", 4)]
    result = subprocess.run([*command, "--work", tmp_path], capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stderr
    for variant in ("nn", "nn+scope", "nn+context", "nn+scope+context"):
        assert f"| {variant} | 100.0 | 100.0 | 100.0 |" in result.stdout
    assert "| the default model with nn+scope | -100.0 | -100.0 to -100.0 |" in result.stdout
