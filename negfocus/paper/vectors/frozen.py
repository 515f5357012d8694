"""The training sentences' vectors, computed once and kept beside the checkpoints."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file, save_file

from negfocus.model.inputs import Floats
from negfocus.paper.vectors import Sentence, Source, look_up
from negfocus.training.loop import Progress

_BLOCK = 256  # sentences


class Block(NamedTuple):
    source: Source
    sentences: list[Sentence]


def plan_blocks(wanted: Iterable[tuple[Source, Iterable[Sentence]]]) -> list[Block]:
    """Each list is cut on its own, so that variants with a list in common have its blocks in common."""
    blocks: list[Block] = []
    planned: dict[Source, set[Sentence]] = defaultdict(lambda: {()})
    for source, sentences in wanted:
        new = sorted(set(sentences) - planned[source], key=lambda sentence: (len(sentence), sentence))
        planned[source].update(new)
        blocks += [Block(source, new[start : start + _BLOCK]) for start in range(0, len(new), _BLOCK)]
    return blocks


def freeze(blocks: Sequence[Block], folder: Path, progress: Progress) -> dict[Source, dict[Sentence, Floats]]:
    """In half precision. `folder` belongs to one choice of sources, so that a source's kind names it."""
    folder.mkdir(parents=True, exist_ok=True)
    frozen = {source: look_up(source, ()) for source, _ in blocks}
    for done, (source, sentences) in enumerate(blocks, 1):
        path = folder / hashlib.sha256(json.dumps([type(source).__name__, sentences]).encode()).hexdigest()[:16]
        if not path.exists():
            partial, vectors = path.with_suffix(".partial"), look_up(source, sentences)
            save_file({"vectors": np.concatenate([vectors[one] for one in sentences]).astype(np.float16)}, partial)
            partial.replace(path)
            progress(done, len(blocks), 0.0)
        ends = np.cumsum([len(sentence) for sentence in sentences])
        frozen[source] |= zip(sentences, np.split(load_file(path)["vectors"], ends[:-1]), strict=True)
    return frozen
