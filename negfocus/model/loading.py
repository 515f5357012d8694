"""From a model's files to a predictor on a device."""

from collections.abc import Mapping

from tokenizers import Tokenizer

from negfocus.errors import NegfocusError, require
from negfocus.model.backend import Backend
from negfocus.model.decoding import Crf
from negfocus.model.files import TOKENIZER, WEIGHTS, Manifest, Weights
from negfocus.model.inputs import Floats, PieceTokenizer
from negfocus.model.onnx_backend import GRAPH_DAMPING, GRAPH_WEIGHTS, OnnxBackend
from negfocus.model.predictor import Predictor
from negfocus.model.system import RoleLabeller


def load_predictor(
    manifest: Manifest, files: Mapping[str, bytes], device: str, threads: int, labeller: RoleLabeller | None = None
) -> Predictor:
    weights = Weights.read(*(files[name] for name in (WEIGHTS, GRAPH_DAMPING) if name in files))
    backend: Backend
    if device == "cpu" and GRAPH_WEIGHTS in files:
        backend = OnnxBackend(files, weights, threads)
    elif device in ("cpu", "cpu-float") or device.partition(":")[0] == "cuda":
        require("gpu", f"The device {device}")
        from negfocus.model.gpu_backend import GpuBackend
        from negfocus.model.torch_backend import TorchBackend, build_network

        network = build_network(manifest.encoder, manifest.config, weights)
        backend = TorchBackend(network) if device.startswith("cpu") else GpuBackend(network, device)
    else:
        raise NegfocusError(f"There is no device {device!r}. Choose cpu, cuda, cuda:N or cpu-float.")
    roles, scope = _crf(weights, "role_crf"), _crf(weights, "scope_crf")
    return Predictor(backend, tokenizer_of(files), roles, scope, manifest, labeller)


def tokenizer_of(files: Mapping[str, bytes]) -> PieceTokenizer:
    return PieceTokenizer(Tokenizer.from_buffer(files[TOKENIZER]))


def _crf(weights: Mapping[str, Floats], name: str) -> Crf:
    return Crf(*(weights[f"{name}.{part}transitions"] for part in ("start_", "", "end_")))
