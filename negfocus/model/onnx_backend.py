"""The tuned CPU path: ONNX Runtime, with the encoder's matrices and the LSTMs in 8 bits."""

import json
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from negfocus.model.backend import Step
from negfocus.model.files import DAMPING, SCALE, quantise
from negfocus.model.inputs import Floats, Ints, by_length

INTEGERS = ":int8"
STACKED = "+"  # between the names of weights that a graph takes as one
GRAPH_WEIGHTS = "graphs.json"  # for each step, the weights that its graph leaves out
# Without VNNI, x86 adds pairs of 8-bit products in 16 bits, which full-range weights would overflow.
TOP = 63
_CONTEXT_WORDS = 1024  # in one call of the context head, padding included


class OnnxBackend:
    """The graphs hold no weights, so that one file of them serves this path, CUDA and retraining."""

    batch_pieces = 1024

    def __init__(self, files: Mapping[str, bytes], weights: Mapping[str, Floats], threads: int) -> None:
        needed = json.loads(files[GRAPH_WEIGHTS])
        self._sessions = {step: _session(files[f"{step}.onnx"], needed[step], weights, threads) for step in needed}

    def run(self, step: Step, *inputs: Any) -> list[Any]:
        if step == "context":
            return self._context(*inputs)
        return self._words(*inputs) if step == "words" else self._run(step, *inputs)

    def bounded(self) -> AbstractContextManager[None]:
        return nullcontext()

    def fetch(self, output: NDArray[Any]) -> NDArray[Any]:
        return output

    def _run(self, step: Step, *inputs: Any) -> list[Any]:
        return list(self._sessions[step].run(None, {f"input{i}": array for i, array in enumerate(inputs)}))

    def _words(self, pieces: Ints, attention: Ints, *per_word: Ints) -> list[Any]:
        # Activations are scaled to 8 bits over a whole call. With one call for each sentence, which is no slower on
        # one thread, a result does not depend on which other sentences share the batch.
        rows = [
            self._run("words", pieces[i, None, :size], attention[i, None, :size], *(a[i, None] for a in per_word))
            for i, size in enumerate(attention.sum(axis=1).tolist())
        ]
        return [np.concatenate(outputs) for outputs in zip(*rows, strict=True)]

    def _context(self, words: Floats, states: Floats, verb: Ints, *passages: Ints) -> list[Any]:
        # Sentences of like length have passages of any length, and here padding costs as much as words.
        *per_word, length = passages
        outputs: list[NDArray[Any]] = []
        for rows in by_length(length.tolist(), _CONTEXT_WORDS):
            cut = (array[rows, : length[rows[-1]]] for array in per_word)
            found = self._run("context", words[rows], states[rows], verb[rows], *cut, length[rows])
            # An output of three axes has the passage's words along the second.
            shapes = (
                (len(length), length.max(), *a.shape[2:]) if a.ndim == 3 else (len(length), a.shape[1]) for a in found
            )
            outputs = outputs or [np.zeros(shape, array.dtype) for shape, array in zip(shapes, found, strict=True)]
            for output, array in zip(outputs, found, strict=True):
                output[rows, : array.shape[1]] = array
        return outputs


def _session(
    graph: bytes, names: list[str], weights: Mapping[str, Floats], threads: int
) -> onnxruntime.InferenceSession:
    def stacked(name: str) -> Floats:
        return np.concatenate([weights[part] for part in name.split(STACKED)]) if STACKED in name else weights[name]

    arrays: dict[str, Any] = {name: stacked(name) for name in names if not name.endswith((INTEGERS, SCALE))}
    for name in (name.removesuffix(INTEGERS) for name in names if name.endswith(INTEGERS)):
        damping = weights.get(name.partition(STACKED)[0] + DAMPING, np.float32(1))
        integers, arrays[name + SCALE] = quantise(stacked(name) / damping, TOP)
        arrays[name + INTEGERS] = np.ascontiguousarray(integers.T)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    # The sessions take turns, and one that spins while idle would rob the next.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    values = [onnxruntime.OrtValue.ortvalue_from_numpy(array) for array in arrays.values()]
    options.add_external_initializers(list(arrays), values)
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
