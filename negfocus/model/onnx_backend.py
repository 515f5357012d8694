"""The tuned CPU path: ONNX Runtime, with the large matrices and the LSTMs in 8 bits."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from negfocus.model.backend import Step
from negfocus.model.files import DAMPING, SCALE, Weights, quantise
from negfocus.model.inputs import Ints, by_length

GRAPH_WEIGHTS = "graphs.json"  # for each step, the weights that its graph leaves out
GRAPH_DAMPING = "damping.safetensors"  # for each 8-bit matrix, the factors of its inputs
INTEGERS, STORED = ":int8", ":stored"  # after a weight's name: ready for a product, or as the file has it
# Without VNNI, x86 adds pairs of 8-bit products in 16 bits, which full-range weights would overflow.
TOP = 63
_CALL_PIECES, _CALL_WORDS = 384, 1024  # in one call of the encoder or a head, to stay in the processor's cache


class OnnxBackend:
    """The graphs hold no weights, so that one file of them serves this path, CUDA and retraining."""

    batch_pieces, lanes = 4096, 1

    def __init__(self, files: Mapping[str, bytes], weights: Weights, threads: int) -> None:
        # The graphs of format 1 scale their activations over a whole call, so there each sentence needs its own.
        self._encoder_call = _CALL_PIECES if GRAPH_DAMPING in files else 0
        needed = json.loads(files[GRAPH_WEIGHTS])
        self._sessions = {step: _session(files[f"{step}.onnx"], needed[step], weights, threads) for step in needed}

    def run(self, step: Step, *inputs: Any) -> list[Any]:
        """Here padding costs as much as words, so each step regroups the rows by the length that matters to it."""
        lengths, widths = _lengths(step, inputs)
        groups = list(self._equal(lengths) if step == "words" else by_length(lengths.tolist(), _CALL_WORDS))
        session, found = self._sessions[step], []
        wanted = {one.name: int(one.name.removeprefix("input")) for one in session.get_inputs()}
        for rows in groups:
            given = {name: _cut(inputs[place], rows, widths[place]) for name, place in wanted.items()}
            found.append(session.run(None, given))
        return [_joined(parts, groups) for parts in zip(*found, strict=True)]

    def bounded(self) -> AbstractContextManager[None]:
        return nullcontext()

    def fetch(self, output: NDArray[Any]) -> NDArray[Any]:
        return output

    def _equal(self, sizes: Ints) -> Iterator[list[int]]:
        """Groups without any padding, which would change the last bits of attention, and so how the rest rounds."""
        for size in np.unique(sizes).tolist():
            rows, most = np.flatnonzero(sizes == size).tolist(), max(1, self._encoder_call // size)
            yield from (rows[start : start + most] for start in range(0, len(rows), most))


def _lengths(step: Step, inputs: Sequence[Any]) -> tuple[Ints, list[Ints | None]]:
    """What each row costs, and for each input that is padded, how much of each row is real."""
    match step, inputs:
        case "words", (_, attention, first, _, _):
            pieces, words = attention.sum(axis=1), np.count_nonzero(first, axis=1)
            return pieces, [pieces, pieces, words, words, words]
        case "verbs", (_, _, words):
            return words, [words, None, None]
        case "frames", (_, _, _, words, _):
            return words, [words, None, words, None, None]
        case "focus", (*_, ends, _):
            words, candidates = ends.max(axis=1), np.count_nonzero(ends, axis=1)
            return words, [words, words, words, candidates, candidates, candidates]
    *_, own, passage = inputs
    return passage, [own.max(axis=1), own.max(axis=1), None, passage, passage, passage, None]


def _cut(array: NDArray[Any], rows: list[int], widths: Ints | None) -> NDArray[Any]:
    return array[rows] if widths is None else array[rows, : widths[rows].max()]


def _joined(parts: Sequence[NDArray[Any]], groups: Sequence[list[int]]) -> NDArray[Any]:
    width = max(part.shape[1] for part in parts)
    whole = np.zeros((sum(map(len, groups)), width, *parts[0].shape[2:]), parts[0].dtype)
    for rows, part in zip(groups, parts, strict=True):
        whole[rows, : part.shape[1]] = part
    return whole


def _session(graph: bytes, names: list[str], weights: Weights, threads: int) -> onnxruntime.InferenceSession:
    arrays: dict[str, NDArray[Any]] = {}
    for name in names:
        if name.endswith(INTEGERS):
            matrix = name.removesuffix(INTEGERS)
            integers, arrays[matrix + SCALE] = quantise(weights[matrix] / weights.get(matrix + DAMPING, 1), TOP)
            arrays[name] = np.ascontiguousarray(integers.T)
        elif name.endswith(STORED):
            arrays[name] = weights.stored[name.removesuffix(STORED)]
    arrays |= {name: weights[name] for name in names if name not in arrays}
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    options.enable_mem_pattern = False  # it would keep a plan for every shape of input
    # The sessions take turns, and one that spins while idle would rob the next.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    values = [onnxruntime.OrtValue.ortvalue_from_numpy(array) for array in arrays.values()]
    options.add_external_initializers(list(arrays), values)
    # Fused with the sum before it, a layer norm takes five times as long.
    return onnxruntime.InferenceSession(
        graph, options, providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )
