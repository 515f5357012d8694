"""A trained network as a model folder, with weightless ONNX graphs for the CPU path."""

import copy
import io
import json
import warnings
from itertools import islice
from pathlib import Path

import onnx
import torch
from safetensors.torch import save
from torch import Tensor, nn

from negfocus.corpora import PACKAGED
from negfocus.corpora.labels import read_labels
from negfocus.model import context
from negfocus.model.backend import Step
from negfocus.model.files import DAMPING, TOKENIZER, WEIGHTS, pack_weights, write_model
from negfocus.model.heads import BiLstm
from negfocus.model.inputs import PieceTokenizer, batch_candidates, batch_frames, pad
from negfocus.model.network import Network
from negfocus.model.onnx_backend import GRAPH_DAMPING, GRAPH_WEIGHTS
from negfocus.text.passages import passage_of
from negfocus.text.words import split_words
from negfocus.training.fusion import FusedBert, is_bert
from negfocus.training.integers import IntegerEmbedding, IntegerLinear, RowLinear, find_damping
from negfocus.training.pinning import PinnedBiLstm

_SAMPLE = PACKAGED / "written-1.jsonl.gz"  # to find how large the activations get
_EVERY = 8
_JOINED = 4  # sentences in one input, since those of news are longer
_WIDE = ("verbs.relative.word", "frames.relative.word", "focus.word", "context.own")  # the heads' largest products


def export(network: Network, tokenizer: PieceTokenizer, folder: Path) -> None:
    network = copy.deepcopy(network).cpu().eval()
    encoder = {k: v for k, v in network.words.transformer.config.to_diff_dict().items() if not k.startswith("_")}
    files = {
        WEIGHTS: pack_weights({name: value.numpy() for name, value in network.state_dict().items()}),
        TOKENIZER: tokenizer.source.to_str().encode(),
    }
    # A teacher's context head runs the encoder too, so it is left to torch.
    is_teacher = network.config.context and not network.config.context.embedding
    write_model(folder, encoder, network.config, files if is_teacher else files | _graphs(network, tokenizer))


def _graphs(network: Network, tokenizer: PieceTokenizer) -> dict[str, bytes]:
    samples = _samples(network, tokenizer)
    _use_integers(network, _inputs_seen(network, samples))
    graphs = {step: _graph(network, step, [tensor[:2] for tensor in inputs]) for step, inputs in samples.items()}
    return {
        GRAPH_WEIGHTS: json.dumps({step: _strip_weights(graph) for step, graph in graphs.items()}).encode(),
        GRAPH_DAMPING: save({name: value for name, value in network.named_buffers() if name.endswith(DAMPING)}),
        **{f"{step}.onnx": graph.SerializeToString() for step, graph in graphs.items()},
    }


@torch.no_grad()
def _use_integers(network: Network, seen: dict[nn.Module, Tensor]) -> None:
    if is_bert(network.words.transformer.config):
        network.words.register_module("transformer", FusedBert(network.words.transformer, seen))
    for name, module in list(network.named_modules()):
        if isinstance(module, BiLstm):
            network.set_submodule(name, PinnedBiLstm(module, seen[module]))
        elif isinstance(module, nn.Linear) and name in _WIDE:
            network.set_submodule(name, IntegerLinear(module, find_damping(seen[module], module.weight)))
        elif isinstance(module, nn.Linear) and name.startswith("words.transformer."):  # of another kind than BERT
            network.set_submodule(name, RowLinear(module))
        elif isinstance(module, nn.Embedding) and name.endswith("word_embeddings"):
            network.set_submodule(name, IntegerEmbedding(module))


@torch.no_grad()
def _inputs_seen(network: Network, samples: dict[Step, list[Tensor]]) -> dict[nn.Module, Tensor]:
    """What the linear layers and LSTMs are given, as (rows, channels), without the encoder's padding."""
    seen, real = {}, samples["words"][1] > 0

    def note(module: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        seen[module] = inputs[0][real] if inputs[0].shape[:2] == real.shape else inputs[0].flatten(0, -2)

    hooks = [one.register_forward_pre_hook(note) for one in network.modules() if isinstance(one, nn.Linear | BiLstm)]
    for step, inputs in samples.items():
        getattr(network, step)(*inputs)
    for hook in hooks:
        hook.remove()
    return seen


@torch.no_grad()
def _samples(network: Network, tokenizer: PieceTokenizer) -> dict[Step, list[Tensor]]:
    """Inputs to trace each step with."""
    texts = [example.text for example in islice(read_labels(str(_SAMPLE)), 0, None, _EVERY)]
    texts = [" ".join(texts[start : start + _JOINED]) for start in range(0, len(texts), _JOINED)] + texts[:_EVERY]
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
        columns = [pad([own[:, column].tolist() for own in around]) for column in range(context.START)]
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
            keep_initializers_as_inputs=True,  # or weights of equal values would be merged
            opset_version=20,
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    del model.graph.input[-len(model.graph.initializer) :]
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
