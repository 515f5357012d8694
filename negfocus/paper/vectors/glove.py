"""Word vectors in GloVe's text format: on each line a word, then its numbers."""

from collections.abc import Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from safetensors import numpy as safetensors

from negfocus.corpora.lines import at_line, read_records
from negfocus.errors import NegfocusError
from negfocus.model.inputs import Floats

_MOST_WORDS = 400_000  # all of glove.6B; the larger files list their commonest words first


def pack_glove(path: str) -> bytes:
    vectors: dict[str, NDArray[np.float16]] = {}
    width = 0
    for number, line in islice(read_records(path), _MOST_WORDS):
        fields = line.rstrip(" ").split(" ")
        if not width and len(fields) == 2 and all(map(str.isdigit, fields)):
            continue  # word2vec and fastText open with their two sizes
        width = width or len(fields) - 1
        with at_line(path, number):
            # Counted from the right, since some of glove.840B's words hold spaces.
            vectors.setdefault(" ".join(fields[:-width]), _vector(fields, width))
    if not vectors:
        raise NegfocusError(f"{path} holds no word vectors. Give a file in GloVe's text format.")
    words = np.frombuffer("\n".join(vectors).encode(), dtype=np.uint8)
    return safetensors.save({"words": words, "vectors": np.stack(list(vectors.values()))})


def _vector(fields: Sequence[str], width: int) -> NDArray[np.float16]:
    expected = f"expected a word and {width or 'its'} numbers with spaces between, as in GloVe's text format"
    try:
        vector = np.array(fields[-width:], dtype=np.float32)
    except ValueError:
        raise ValueError(expected) from None
    if not 0 < width < len(fields) or not (np.abs(vector) <= np.finfo(np.float16).max).all():
        raise ValueError(expected)
    return vector.astype(np.float16)


class Glove:
    """A word is looked up as written, then in lower case. An unknown one gets the mean vector."""

    def __init__(self, packed: bytes) -> None:
        stored = safetensors.load(packed)
        vectors = stored["vectors"]
        self._rows = {word: row for row, word in enumerate(stored["words"].tobytes().decode().split("\n"))}
        self._vectors = np.vstack([vectors, vectors.mean(axis=0, dtype=np.float32).astype(np.float16)])
        self.width: int = vectors.shape[1]

    def embed(self, sentences: Sequence[Sequence[str]]) -> list[Floats]:
        rows = ([self._rows.get(word, self._rows.get(word.lower(), -1)) for word in words] for words in sentences)
        return [self._vectors[own].astype(np.float32) for own in rows]
