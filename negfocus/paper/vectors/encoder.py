"""A frozen Hugging Face encoder, which stands in for ELMo or GloVe."""

import json
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import torch
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel

from negfocus.model.files import pack_weights, unpack_weights
from negfocus.model.heads import pool_pieces
from negfocus.model.inputs import Floats, PieceTokenizer, by_length
from negfocus.text.words import Word
from negfocus.training.start import load_encoder

_CONFIG, _WEIGHTS, _TOKENIZER = "paper-encoder.json", "paper-encoder.safetensors", "paper-tokenizer.json"
_BATCH_PIECES, _WINDOW = 1024, 160


def pack_encoder(name: str, layers: int | None) -> dict[str, bytes]:
    transformer, tokenizer = load_encoder(name, layers)
    config = {key: value for key, value in transformer.config.to_diff_dict().items() if not key.startswith("_")}
    return {
        _CONFIG: json.dumps(config, sort_keys=True).encode(),
        _WEIGHTS: pack_weights({key: value.numpy() for key, value in transformer.state_dict().items()}),
        _TOKENIZER: tokenizer.source.to_str().encode(),
    }


class Encoder:
    """A word's vector is the mean of all layers, as with ELMo, scaled to unit variance."""

    def __init__(self, files: Mapping[str, bytes], device: str) -> None:
        transformer = AutoModel.from_config(AutoConfig.for_model(**json.loads(files[_CONFIG])))
        if getattr(transformer, "pooler", None) is not None:
            transformer.register_module("pooler", None)
        weights = unpack_weights(files[_WEIGHTS])
        transformer.load_state_dict({name: torch.from_numpy(value) for name, value in weights.items()})
        self._transformer = transformer.to(device).eval()
        self._tokenizer = PieceTokenizer(Tokenizer.from_buffer(files[_TOKENIZER]))
        self._device = device
        self.width: int = transformer.config.hidden_size

    @torch.no_grad()
    def embed(self, sentences: Sequence[Sequence[str]]) -> list[Floats]:
        cut = [list(self._stretches(sentence)) for sentence in sentences]
        stretches = [stretch for own in cut for stretch in own]
        found: dict[int, Floats] = {}
        for group in by_length([self._tokenizer.size(stretch) for stretch in stretches], _BATCH_PIECES):
            batch = self._tokenizer.batch([stretches[place] for place in group])
            pieces, attention, first, last, _ = (torch.from_numpy(array).to(self._device) for array in batch)
            layers = self._transformer(pieces, attention_mask=attention, output_hidden_states=True).hidden_states
            words = torch.layer_norm(pool_pieces(torch.stack(layers).mean(dim=0), first, last), [self.width])
            found |= {
                place: row[: len(stretches[place])] for place, row in zip(group, words.cpu().numpy(), strict=True)
            }
        ordered = (found[place] for place in range(len(stretches)))
        return [np.concatenate([next(ordered) for _ in own]) for own in cut]

    def _stretches(self, sentence: Sequence[str]) -> Iterator[list[Word]]:
        """The sentence in parts that fit the encoder's window."""
        stretch: list[Word] = []
        size = 2
        for form in sentence:
            pieces = len(self._tokenizer.tokenize(form))
            if size + pieces > _WINDOW:
                yield stretch
                stretch, size = [], 2
            stretch.append(Word(form, 0, 0))
            size += pieces
        yield stretch
