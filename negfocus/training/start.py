"""The network that training starts from."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import torch
import transformers
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedModel

from negfocus.alternatives.edits import ACTIONS, KINDS, UNKNOWN, find_edits
from negfocus.corpora.examples import Example
from negfocus.errors import NegfocusError
from negfocus.model.config import FORMAT_1, Config, ContextConfig
from negfocus.model.context import context_words
from negfocus.model.files import WEIGHTS, read_model, unpack_weights
from negfocus.model.inputs import PieceTokenizer
from negfocus.model.loading import tokenizer_of
from negfocus.model.network import Network
from negfocus.model.torch_backend import build_network
from negfocus.negation import CUE_KINDS
from negfocus.text.words import split_words
from negfocus.training.settings import Settings, Shape

_MOST_WORDS = (36, 40, 0, 40, 20)  # of each sentence of a passage
_MOST_INSERTIONS = 300


def from_model(folder: Path, settings: Settings, layers: int | None = None) -> tuple[Network, PieceTokenizer]:
    """A trained model, pruned to its encoder's lowest `layers` if they are given."""
    manifest, files = read_model(folder)
    encoder, weights = manifest.encoder, unpack_weights(files[WEIGHTS])
    if layers and layers < AutoConfig.for_model(**encoder).num_hidden_layers:
        encoder = encoder | {"num_hidden_layers": layers}
        numbers = {name: re.search(r"\.transformer\..*layers?\.(\d+)\.", name) for name in weights}
        weights = {name: weights[name] for name, number in numbers.items() if not number or int(number[1]) < layers}
    return build_network(encoder, manifest.config, weights, settings.dropout), tokenizer_of(files)


def from_encoder(
    encoder: str, layers: int | None, config: Config, settings: Settings
) -> tuple[Network, PieceTokenizer]:
    """A pretrained encoder under new heads."""
    torch.manual_seed(settings.seed)
    transformer, tokenizer = load_encoder(encoder, layers)
    network = Network(transformer, config, settings.dropout)
    if config.context and config.context.embedding:
        # The context head's own embeddings start as the encoder's, along their main axes.
        vectors = transformer.get_input_embeddings().get_parameter("weight").detach()
        vectors = vectors - vectors.mean(dim=0)
        reduced = vectors @ torch.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -config.context.embedding :]
        network.context.word_embeddings.weight.data[:, : reduced.shape[1]] = reduced / reduced.std(dim=0)
    return network, tokenizer


def load_encoder(encoder: str, layers: int | None) -> tuple[PreTrainedModel, PieceTokenizer]:
    """A BERT-like encoder's lowest layers, by its Hugging Face name or folder."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        config = AutoConfig.from_pretrained(encoder, trust_remote_code=False)
        config.num_hidden_layers = min(config.num_hidden_layers, layers or config.num_hidden_layers)
        config.attention_probs_dropout_prob = 0.0  # lets torch use its fused attention
        transformer = AutoModel.from_pretrained(encoder, config=config, dtype=torch.float32, trust_remote_code=False)
        tokenizer = PieceTokenizer(AutoTokenizer.from_pretrained(encoder, trust_remote_code=False).backend_tokenizer)
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise NegfocusError(f"The encoder {encoder} cannot be loaded as a BERT-like model: {cause}") from None
    if getattr(transformer, "pooler", None) is not None:
        transformer.register_module("pooler", None)
    return transformer, tokenizer


def new_config(shape: Shape, examples: Iterable[Example]) -> Config:
    """A model that knows the kinds of cue in these examples, and the phrases that their alternatives often insert."""
    context = ContextConfig(shape.context_size, shape.context_embedding, _MOST_WORDS, KINDS, ACTIONS, ())
    phrases: Counter[str] = Counter()
    kinds, has_context = {"verbal"}, False
    for example in examples:
        for frame in example.frames:
            kinds.add(frame.cue_kind)
            has_context = has_context or bool(frame.mentions) or frame.alternative_odds is not None
            if frame.alternative:
                words = context_words(example.passage, split_words(example.text), context)
                phrases.update(edit.insertion for edit in find_edits(words, frame.alternative.text) or ())
    common = [phrase for phrase, count in phrases.most_common(_MOST_INSERTIONS) if phrase and count > 1]
    return replace(
        FORMAT_1,
        cue_kinds=tuple(kind for kind in CUE_KINDS if kind in kinds),
        frame_size=shape.frame_size,
        context=replace(context, insertions=("", UNKNOWN, *common)) if has_context else None,
    )
