"""ELMo's word vectors, from AllenNLP."""

import base64
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from negfocus.errors import NegfocusError
from negfocus.model.inputs import Floats, by_length
from negfocus.paper.allennlp.process import Process

_BATCH_WORDS = 1500


class Elmo:
    """`options` and `weights` are paths or HTTP URLs. With no `threads`, torch chooses."""

    def __init__(self, options: str, weights: str, threads: int = 0) -> None:
        subject = f"ELMo from {options} and {weights}"
        self._process = Process(subject, "elmo", threads, options=_located(options), weights=_located(weights))
        self.width: int = self._process.call("width")

    def embed(self, sentences: Sequence[Sequence[str]]) -> list[Floats]:
        """For each sentence, the mean of ELMo's layers: (words, width). It does not depend on the other sentences."""
        vectors = [np.zeros((0, self.width), np.float32) for _ in sentences]
        filled = [i for i, words in enumerate(sentences) if words]
        for group in by_length([len(sentences[i]) for i in filled], _BATCH_WORDS):
            batch = [filled[position] for position in group]
            answers = self._process.call("embed", sentences=[list(sentences[i]) for i in batch])
            for i, answer in zip(batch, answers, strict=True):
                vectors[i] = np.frombuffer(base64.b64decode(answer), "<f4").astype(np.float32).reshape(-1, self.width)
        return vectors


def _located(name: str) -> str:
    if "://" in name:
        return name
    if not (path := Path(name).expanduser().absolute()).is_file():
        raise NegfocusError(f"There is no file {name}. ELMo needs its options (JSON) and its weights (HDF5).")
    return str(path)
