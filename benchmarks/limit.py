"""The machine's limit: the products with the encoder's matrices and nothing else, on each core or on one GPU."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper
from rivals.cores import on_cores

from negfocus.model.files import WEIGHTS, Weights
from negfocus.model.onnx_backend import TOP

Shapes = list[tuple[int, ...]]  # each matrix's outputs and inputs
_CPU_PIECES, _GPU_PIECES = 384, 32_768  # in one product
_SECONDS = 3


def pieces_per_second(model: Path, device: str, cores: int) -> float:
    stored = Weights.read((model / WEIGHTS).read_bytes()).stored
    layers = (value for name, value in stored.items() if ".transformer." in name and "embeddings" not in name)
    shapes = [matrix.shape for matrix in layers if matrix.ndim == 2]
    load, processes = (_on_cpu, cores) if device == "cpu" else (_on_gpu, 1)
    return float(sum(on_cores(partial(load, shapes), _rate, [_SECONDS] * processes).results))


def _rate(multiply: Callable[[], int], seconds: float) -> float:
    multiply()
    pieces, began = 0, time.perf_counter()
    while (spent := time.perf_counter() - began) < seconds:
        pieces += multiply()
    return pieces / spent


def _on_cpu(shapes: Shapes) -> Callable[[], int]:
    """In 8 bits. Products of one shape share their input and output, which so stay in the processor's cache."""
    rng, options, products = np.random.default_rng(0), onnxruntime.SessionOptions(), []
    options.intra_op_num_threads = 1
    given = {size: rng.integers(0, 256, (_CPU_PIECES, size), np.uint8) for _, size in shapes}
    found = {size: np.empty((_CPU_PIECES, size), np.int32) for size, _ in shapes}
    for outputs, inputs in shapes:
        graph = helper.make_graph(
            [helper.make_node("MatMulInteger", ["given", "matrix"], ["found"])],
            "product",
            [helper.make_tensor_value_info("given", TensorProto.UINT8, None)],
            [helper.make_tensor_value_info("found", TensorProto.INT32, None)],
            [numpy_helper.from_array(rng.integers(-TOP, TOP, (inputs, outputs), np.int8), "matrix")],
        )
        model = helper.make_model_gen_version(graph, opset_imports=[helper.make_opsetid("", 20)])
        session = onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
        binding = session.io_binding()
        binding.bind_cpu_input("given", given[inputs])
        binding.bind_ortvalue_output("found", onnxruntime.OrtValue.ortvalue_from_numpy(found[outputs]))
        products.append((session, binding, given, found))  # a binding does not keep its arrays alive

    def multiply() -> int:
        for session, binding, *_ in products:
            session.run_with_iobinding(binding)
        return _CPU_PIECES

    return multiply


def _on_gpu(shapes: Shapes) -> Callable[[], int]:
    """In half precision."""
    import torch

    random = partial(torch.randn, dtype=torch.float16, device="cuda")
    matrices, given = list(map(random, shapes)), {size: random(_GPU_PIECES, size) for _, size in shapes}

    def multiply() -> int:
        for matrix in matrices:
            torch.nn.functional.linear(given[matrix.shape[1]], matrix)
        torch.cuda.synchronize()
        return _GPU_PIECES

    return multiply
