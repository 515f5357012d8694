"""From a model's files to a predictor on a device."""

from collections.abc import Mapping

from tokenizers import Tokenizer

from negfocus.errors import NegfocusError
from negfocus.model.backend import Backend
from negfocus.model.decoding import Chain
from negfocus.model.files import TOKENIZER, WEIGHTS, Manifest, unpack_weights
from negfocus.model.inputs import Floats, Speller
from negfocus.model.onnx_backend import OnnxBackend
from negfocus.model.predictor import Predictor


def load_predictor(manifest: Manifest, files: Mapping[str, bytes], device: str, threads: int) -> Predictor:
    weights = unpack_weights(files[WEIGHTS])
    backend: Backend
    if device == "cpu":
        backend = OnnxBackend(files, weights, threads)
    elif device == "cpu-float" or device.partition(":")[0] == "cuda":
        from negfocus.model.torch_backend import TorchBackend, build_network

        backend = TorchBackend(build_network(manifest.encoder, weights), device.removesuffix("-float"))
    else:
        raise NegfocusError(f"There is no device {device!r}. Choose cpu, cuda, cuda:N or cpu-float.")
    roles, scope = _chain(weights, "role_crf"), _chain(weights, "scope_crf")
    return Predictor(backend, speller_of(files), roles, scope, manifest.calibration)


def speller_of(files: Mapping[str, bytes]) -> Speller:
    return Speller(Tokenizer.from_buffer(files[TOKENIZER]))


def _chain(weights: Mapping[str, Floats], name: str) -> Chain:
    return Chain(*(weights[f"{name}.{part}transitions"] for part in ("start_", "", "end_")))
