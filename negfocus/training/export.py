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

from negfocus.corpora import PACKAGED
from negfocus.corpora.labels import read_labels
from negfocus.model import context
from negfocus.model.backend import Step
from negfocus.model.files import TOKENIZER, WEIGHTS, pack_weights, write_model
from negfocus.model.inputs import PieceTokenizer, batch_candidates, batch_frames, pad
from negfocus.model.network import Network
from negfocus.model.onnx_backend import GRAPH_WEIGHTS
from negfocus.text.passages import passage_of
from negfocus.text.words import split_words
from negfocus.training.damping import find_damping
from negfocus.training.fusion import fuse_attention
from negfocus.training.integers import use_integers
from negfocus.training.pinning import pin_lstms

_SAMPLE = PACKAGED / "written-1.jsonl.gz"  # to find how large the activations get
_EVERY = 30


def export(network: Network, tokenizer: PieceTokenizer, folder: Path) -> None:
    network = copy.deepcopy(network).cpu().eval()
    encoder = {k: v for k, v in network.words.transformer.config.to_diff_dict().items() if not k.startswith("_")}
    # A teacher's context head runs the encoder too, so it is left to torch.
    is_teacher = network.config.context and not network.config.context.embedding
    graphs, damping = ({}, {}) if is_teacher else _graphs(network, tokenizer)
    files = {
        WEIGHTS: pack_weights({name: value.numpy() for name, value in (network.state_dict() | damping).items()}),
        TOKENIZER: tokenizer.source.to_str().encode(),
    }
    write_model(folder, encoder, network.config, files | graphs)


def _graphs(network: Network, tokenizer: PieceTokenizer) -> tuple[dict[str, bytes], dict[str, Tensor]]:
    samples = _samples(network, tokenizer)
    with torch.no_grad():
        damping = find_damping(network, lambda: network.words(*samples["words"]))
        pin_lstms(network, lambda: [getattr(network, step)(*inputs) for step, inputs in samples.items()])
    graphs = {step: _graph(network, step, inputs) for step, inputs in samples.items()}
    for graph in graphs.values():
        use_integers(graph, damping)
    if (encoder := network.words.transformer.config).model_type in ("bert", "roberta", "xlm-roberta"):
        fuse_attention(graphs["words"].graph, encoder.num_attention_heads)
    needed = json.dumps({step: _strip_weights(graph) for step, graph in graphs.items()}).encode()
    return {GRAPH_WEIGHTS: needed, **{f"{step}.onnx": g.SerializeToString() for step, g in graphs.items()}}, damping


@torch.no_grad()
def _samples(network: Network, tokenizer: PieceTokenizer) -> dict[Step, list[Tensor]]:
    """Inputs to trace each step with."""
    texts = [example.text for example in islice(read_labels(str(_SAMPLE)), 0, None, _EVERY)]
    sample = list(map(split_words, texts))
    sentences = [torch.from_numpy(a) for a in tokenizer.batch(sample)]
    words, _ = network.words(*sentences)
    rows, lengths = len(sample), [len(one) for one in sample]
    frames = [torch.from_numpy(a) for a in batch_frames([2] * rows, [[1]] * rows, lengths, [0] * rows, max(lengths))]
    candidates = batch_candidates(
        [[("V", range(2, 3)), ("ARG0", range(1)), ("ARGM-TMP", range(3, 4))]] * rows, network.config.roles
    )
    states = network.frames(words, *frames)[0]
    samples: dict[Step, list[Tensor]] = {
        "words": sentences,
        "verbs": [words, frames[0], frames[2]],
        "frames": [words, *frames],
        "focus": [words, states, frames[1], *map(torch.from_numpy, candidates)],
    }
    if config := network.config.context:
        passages = [passage_of(text, texts[i - 1], texts[i - 2]) for i, text in enumerate(texts)]
        around = [context.context_rows(*pair, config, tokenizer) for pair in zip(passages, sample, strict=True)]
        columns = [pad([[row[column] for row in own] for own in around]) for column in range(context.START)]
        samples["context"] = [
            words,
            states,
            frames[0],
            *map(torch.from_numpy, columns),
            torch.tensor([*map(len, around)]),
        ]
    return samples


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
