"""The network that training starts from."""

import re
from pathlib import Path

import torch
import transformers
from transformers import AutoConfig, AutoModel, AutoTokenizer

from negfocus.errors import NegfocusError
from negfocus.model.files import WEIGHTS, read_model, unpack_weights
from negfocus.model.inputs import Speller
from negfocus.model.loading import speller_of
from negfocus.model.network import Network
from negfocus.model.torch_backend import build_network
from negfocus.training.settings import Settings


def from_model(folder: Path, settings: Settings, layers: int | None = None) -> tuple[Network, Speller]:
    """A trained model, pruned to its encoder's lowest `layers` if they are given."""
    manifest, files = read_model(folder)
    encoder, weights = manifest.encoder, unpack_weights(files[WEIGHTS])
    if layers and layers < AutoConfig.for_model(**encoder).num_hidden_layers:
        encoder = encoder | {"num_hidden_layers": layers}
        numbers = {name: re.search(r"\.transformer\..*layers?\.(\d+)\.", name) for name in weights}
        weights = {name: weights[name] for name, number in numbers.items() if not number or int(number[1]) < layers}
    return build_network(encoder, weights, settings.dropout), speller_of(files)


def from_encoder(encoder: str, layers: int | None, settings: Settings) -> tuple[Network, Speller]:
    """A pretrained BERT-like encoder, by its Hugging Face name or folder, under new heads."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    torch.manual_seed(settings.seed)
    try:
        config = AutoConfig.from_pretrained(encoder, trust_remote_code=False)
        config.num_hidden_layers = min(config.num_hidden_layers, layers or config.num_hidden_layers)
        config.attention_probs_dropout_prob = 0.0  # lets torch use its fused attention
        transformer = AutoModel.from_pretrained(encoder, config=config, dtype=torch.float32, trust_remote_code=False)
        speller = Speller(AutoTokenizer.from_pretrained(encoder, trust_remote_code=False).backend_tokenizer)
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise NegfocusError(f"The encoder {encoder} cannot be loaded as a BERT-like model: {cause}") from None
    return Network(transformer, settings.dropout), speller
