import math
from itertools import combinations

import numpy as np
import pytest
import torch

from negfocus.model.instance import Instance
from negfocus.paper.batches import Row, likeliest, log_probabilities, to_batch
from negfocus.paper.fit import fit
from negfocus.paper.networks import focus_network, focus_row, scope_detector
from negfocus.paper.settings import Design, PaperSettings, Sizes, Stack
from negfocus.paper.tagger import Context, Sentences, Tagger
from negfocus.paper.training_sets import TrainingSet, exact_f1

SMALL = Stack(layers=2, units=6, dropout=0)


def vectors(words, seed):
    return np.random.default_rng(seed).normal(size=(words, 5)).astype(np.float32)


def row(words, previous, following):
    return Row(vectors(words, 0), {"cue": [1] + [0] * (words - 1)}, (previous, following))


@pytest.fixture
def tagger():
    torch.manual_seed(0)
    return Tagger(5, {"cue": (2, 3)}, SMALL, SMALL).eval()


def lstm_shapes(module):
    return [(one.input_size, one.hidden_size) for one in module.modules() if isinstance(one, torch.nn.LSTM)][::2]


@pytest.mark.parametrize(
    ("variant", "inputs", "joined"),
    [("nn", 1274, 700), ("nn+scope", 1474, 700), ("nn+context", 1274, 900), ("nn+scope+context", 1474, 900)],
)
def test_the_default_sizes_are_the_papers(variant, inputs, joined):
    design = Design(variant=variant, sizes=Sizes(), vectors="")
    with torch.device("meta"):
        focus, scope = focus_network(design, 1024), scope_detector(design, 300)
    assert lstm_shapes(focus.lstm) == [(inputs, 350), (700, 350), (700, 350)]
    assert lstm_shapes(focus.sides) == [(1024, 50), (100, 50)] * 2 * (joined == 900)
    assert (focus.emissions.in_features, focus.lstm.dropout.p) == (joined, 0.6)
    assert lstm_shapes(scope) == [(350, 350), (700, 350)]


def test_the_papers_figure_2_is_marked_as_it_shows():
    words = ("The", "carrier", "has", "not", "yet", "turned", "a", "profit")
    roles = (("ARG0", range(2)), ("ARGM-MOD", range(2, 3)), ("ARGM-TMP", range(4, 5)), ("ARG1", range(6, 8)))
    design = Design(variant="nn+scope", sizes=Sizes(), vectors="")
    marks = focus_row(Instance(words, (3,), 5, roles), {0, 1, 2, 4, 5, 6, 7}, design, {words: vectors(8, 0)}).marks
    assert (marks["verb"], marks["scope"]) == ([0, 0, 0, 0, 0, 1, 0, 0], [1, 1, 1, 0, 1, 1, 1, 1])
    assert [marks["role"].index(label) for label in marks["role"]] == [0, 0, 2, 3, 4, 5, 6, 6]


def test_a_row_is_scored_the_same_alone_and_among_longer_ones(tagger):
    rows = [row(3, vectors(0, 1), vectors(2, 2)), row(9, vectors(7, 3), vectors(11, 4))]
    alone, together = (tagger(to_batch(own, tagger.device)) for own in (rows[:1], rows))
    torch.testing.assert_close(together[0, :3], alone[0])


def test_attention_is_the_weighted_mean_that_yang_et_al_give():
    context, sentence = Context(5, SMALL), torch.from_numpy(vectors(4, 0))[None]
    states = context.lstm(sentence, torch.tensor([4]))[0]
    hidden, _, query = context.attention
    odds = [torch.exp(torch.tanh(hidden.weight @ state + hidden.bias) @ query.weight[0]) for state in states]
    expected = sum(odd * state for odd, state in zip(odds, states, strict=True)) / sum(odds)
    torch.testing.assert_close(context(Sentences(sentence, torch.tensor([4])))[0], expected)
    assert not context(Sentences(sentence, torch.tensor([0]))).any()


def test_the_chances_of_all_taggings_make_one_and_the_likeliest_leads(tagger):
    rows = [row(words, vectors(2, 1), vectors(3, 2)) for words in (4, 2)]
    options = [[set(one) for size in range(n + 1) for one in combinations(range(n), size)] for n in (4, 2)]
    for own, scores, best in zip(
        options, log_probabilities(tagger, rows, options), likeliest(tagger, rows), strict=True
    ):
        assert sum(map(math.exp, scores)) == pytest.approx(1)
        assert own[scores.index(max(scores))] == best


def test_what_only_the_next_sentence_tells_is_learned(tagger, tmp_path):
    rows, inside = [row(3, vectors(2, 1), vectors(2, seed)) for seed in (2, 3)], [frozenset({0}), frozenset({0, 1, 2})]
    training_set = TrainingSet((), inside, [0, 1], [0, 1], exact_f1, 100)
    fitted = fit(tagger, rows, training_set, PaperSettings(rate=0.03, patience=20), tmp_path / "saved", lambda *_: None)
    assert likeliest(tagger, rows) == inside
    assert (fitted.dev_f1, fitted.epochs) == (100, fitted.best_epoch + 20)


def test_the_best_epochs_weights_are_kept(tagger, tmp_path):
    rows, scores, seen = [row(3, vectors(2, 1), vectors(2, 2))], iter([10, 30, 30, 20, 99]), []

    def measure(true, found):
        seen.append(tagger.emissions.bias.tolist())
        return next(scores)

    training_set = TrainingSet((), [frozenset({1})], [0], [0], measure, 100)
    fitted = fit(tagger, rows, training_set, PaperSettings(patience=2), tmp_path / "saved", lambda *_: None)
    assert (fitted.epochs, fitted.best_epoch, fitted.dev_f1) == (4, 2, 30)
    assert tagger.emissions.bias.tolist() == seen[1] != seen[3]
