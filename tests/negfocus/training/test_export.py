"""Freshly exported graphs, against the network that they were made from."""

import numpy as np
import pytest
import torch
from transformers import AutoConfig, AutoModel

import negfocus
from negfocus.corpora import PACKAGED
from negfocus.corpora.labels import read_labels
from negfocus.model.files import SHIPPED
from negfocus.model.network import Network
from negfocus.text.words import split_words
from negfocus.training.export import export
from negfocus.training.settings import Settings
from negfocus.training.start import from_model

PASSAGES = [example.passage for example in read_labels(str(PACKAGED / "written-held-out.jsonl.gz"))][:60]
SMALL = {"vocab_size": 30522, "hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "pad_token_id": 0}


@pytest.fixture(scope="module")
def shipped():
    return from_model(SHIPPED, Settings())


def numbers(analysis):
    rewrite = analysis.rewrite
    arrays = (rewrite.kinds, rewrite.actions, rewrite.insertion_probabilities, rewrite.summary)
    return analysis.roles, analysis.scope, analysis.evidence, analysis.speaker, [array.tolist() for array in arrays]


def test_a_sentence_gets_the_same_bits_alone_and_in_a_batch(shipped, tmp_path):
    export(*shipped, tmp_path)
    analyse = negfocus.load(tmp_path).annotator.analyse
    together = [numbers(one) for analyses in analyse(PASSAGES) for one in analyses]
    assert len(together) > 50
    assert together == [numbers(one) for passage in PASSAGES for one in analyse([passage])[0]]


@pytest.mark.parametrize("kind", ["roberta", "electra"])  # the first is fused, and the second is not
def test_another_encoder_is_exported_in_8_bits(shipped, kind, tmp_path):
    torch.manual_seed(0)
    transformer = AutoModel.from_config(
        AutoConfig.for_model(kind, intermediate_size=64, initializer_range=0.2, **SMALL)
    )
    network, tokenizer = Network(transformer, shipped[0].config).eval(), shipped[1]
    export(network, tokenizer, tmp_path)
    assert "layer.1.output.dense.weight:int8" in (tmp_path / "graphs.json").read_text()
    batch = tokenizer.batch([split_words(passage.sentence) for passage in PASSAGES[:10]])
    found = negfocus.load(tmp_path).annotator.system.backend.run("words", *batch)[0]
    expected = network.words(*map(torch.from_numpy, batch))[0].detach().numpy()
    assert np.abs(found - expected)[batch.first > 0].mean() < 0.05
