"""The shipped encoder alone, on sentences that are already word pieces, with one process for each core or GPU."""

import time
from collections.abc import Sequence
from functools import partial

import numpy as np
from rivals.cores import Outcome, on_cores

from negfocus.annotator import Annotator
from negfocus.model.inputs import by_length
from negfocus.model.predictor import Predictor
from negfocus.text.passages import passage_of
from negfocus_storage.registry import ModelRef

_PASSES = 4  # a shared machine's speed drifts from one second to the next


def encoder_alone(model: ModelRef, device: str, sentences: Sequence[str], processes: int) -> tuple[float, Outcome]:
    """Sentences a second, and what it took."""
    shares = [sentences[number::processes] for number in range(processes)]
    outcome = on_cores(partial(_load, model, device), _encode, shares)
    return sum(outcome.results), outcome


def _load(model: ModelRef, device: str) -> Annotator:
    loaded = model.load(device)
    loaded.annotate(["The first call is not timed."])
    return loaded.annotator


def _encode(annotator: Annotator, sentences: Sequence[str]) -> float:
    assert isinstance(annotator.system, Predictor)
    backend, encoded = annotator.system.backend, annotator.parser.encode(list(map(passage_of, sentences)), "verbal")
    batches = [encoded.batch(np.array(group))[0] for group in by_length(encoded.sizes.tolist(), backend.batch_pieces)]
    began = time.perf_counter()
    for batch in batches * _PASSES:
        _, tags = backend.run("words", *batch)
    backend.fetch(tags)  # waits for a GPU to finish
    return _PASSES * len(sentences) / (time.perf_counter() - began)
