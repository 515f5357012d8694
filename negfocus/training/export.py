"""A trained network as a model folder, with weightless ONNX graphs for the CPU path."""

import copy
import io
import json
import warnings
from itertools import islice
from pathlib import Path

import onnx
import torch
from torch import Tensor

from negfocus.model.backend import Step
from negfocus.model.files import TOKENIZER, WEIGHTS, pack_weights, write_model
from negfocus.model.inputs import Speller, batch_candidates, batch_frames
from negfocus.model.network import Network
from negfocus.model.onnx_backend import GRAPH_WEIGHTS
from negfocus.text.words import split_words
from negfocus.training.corpora.labels import read_labels
from negfocus.training.damping import find_damping
from negfocus.training.gather import PACKAGED
from negfocus.training.integers import use_integers
from negfocus.training.pinning import pin_lstms

_SAMPLE = PACKAGED / "written-1.jsonl.gz"  # to find how large the activations get
_EVERY = 30


def export(network: Network, speller: Speller, folder: Path) -> None:
    network = copy.deepcopy(network).cpu().eval()
    samples = _samples(network, speller)
    with torch.no_grad():
        damping = find_damping(network, lambda: network.words(*samples["words"]))
        pin_lstms(network, lambda: (network.verbs(*samples["verbs"]), network.frames(*samples["frames"])))
    graphs = {step: _graph(network, step, inputs) for step, inputs in samples.items()}
    for graph in graphs.values():
        use_integers(graph, damping)
    files = {
        WEIGHTS: pack_weights({name: value.numpy() for name, value in (network.state_dict() | damping).items()}),
        TOKENIZER: speller.tokenizer.to_str().encode(),
        GRAPH_WEIGHTS: json.dumps({step: _strip_weights(graph) for step, graph in graphs.items()}).encode(),
        **{f"{step}.onnx": graph.SerializeToString() for step, graph in graphs.items()},
    }
    encoder = network.words.transformer.config.to_diff_dict()
    write_model(folder, {key: value for key, value in encoder.items() if not key.startswith("_")}, files)


@torch.no_grad()
def _samples(network: Network, speller: Speller) -> dict[Step, list[Tensor]]:
    """Inputs to trace each step with."""
    sample = [split_words(example.text) for example in islice(read_labels(str(_SAMPLE)), 0, None, _EVERY)]
    sentences = [torch.from_numpy(a) for a in speller.batch(sample)]
    words, _ = network.words(*sentences)
    rows, lengths = len(sample), [len(one) for one in sample]
    frames = [
        torch.from_numpy(a) for a in batch_frames([2] * rows, [[1]] * rows, lengths, ["news"] * rows, max(lengths))
    ]
    candidates = batch_candidates([[("V", range(2, 3)), ("ARG0", range(1)), ("ARGM-TMP", range(3, 4))]] * rows)
    return {
        "words": sentences,
        "verbs": [words, frames[0], frames[2]],
        "frames": [words, *frames],
        "focus": [words, network.frames(words, *frames)[0], frames[1], *map(torch.from_numpy, candidates)],
    }


def _graph(network: Network, step: Step, inputs: list[Tensor]) -> onnx.ModelProto:
    names = [f"input{i}" for i in range(len(inputs))]
    axes = {
        name: {axis: f"{name}_{axis}" for axis in range(min(2, tensor.dim()))}
        for name, tensor in zip(names, inputs, strict=True)
    }
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        # The tracing exporter keeps an LSTM as one operator of any length. Unfolded, weights keep their names.
        torch.onnx.export(
            getattr(network, step),
            tuple(inputs),
            buffer,  # type: ignore[arg-type]
            input_names=names,
            dynamic_axes=axes,
            do_constant_folding=False,
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    renamed = {weight.name: f"{step}.{weight.name}" for weight in model.graph.initializer}
    for weight in model.graph.initializer:
        weight.name = renamed[weight.name]
    for node in model.graph.node:
        node.input[:] = [renamed.get(name, name) for name in node.input]
    return model


def _strip_weights(model: onnx.ModelProto) -> list[str]:
    """Mark every weight as external, for the loader to supply, and return their names."""
    for weight in model.graph.initializer:
        weight.ClearField("raw_data")
        weight.data_location = onnx.TensorProto.EXTERNAL
        weight.external_data.add(key="location", value=WEIGHTS)
    return [weight.name for weight in model.graph.initializer]
