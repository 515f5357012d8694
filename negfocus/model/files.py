"""A model's folder: its manifest, weights, tokenizer and graphs. Nothing in it is executed or unpickled."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from safetensors import numpy as safetensors

from negfocus.errors import NegfocusError
from negfocus.model.confidence import Calibration
from negfocus.model.config import FORMAT_1, Config
from negfocus.model.inputs import Floats

SHIPPED = Path(__file__).parent / "shipped"
FORMAT_VERSION = 2
MANIFEST, WEIGHTS, TOKENIZER = "model.json", "weights.safetensors", "tokenizer.json"
SCALE, DAMPING = ":scale", ":damping"  # after a matrix's name; the second is only for the 8-bit path


@dataclass(frozen=True, slots=True)
class Manifest:
    """`version` is a digest of the rest, so one version always means one behaviour."""

    encoder: dict[str, Any]  # the Hugging Face configuration
    config: Config
    calibration: Calibration
    files: dict[str, str]  # each file's SHA-256
    version: str = ""  # as it was read; `write` works it out anew

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            fields = json.loads((folder / MANIFEST).read_bytes())
            format, version = fields.pop("format"), fields.pop("version")
            if format > FORMAT_VERSION:
                raise NegfocusError(
                    f"The model in {folder} has format {format}, and this release reads up to format "
                    f"{FORMAT_VERSION}. Upgrade negfocus."
                )
            if _digest(fields) != version:
                raise _damaged(folder, f"{MANIFEST} does not match its version")
            config = FORMAT_1 if format == 1 else Config.from_json(fields["config"])
            return cls(fields["encoder"], config, Calibration(**fields["calibration"]), fields["files"], version)
        except (FileNotFoundError, NotADirectoryError):
            raise NegfocusError(f"{folder} is not a model: it has no {MANIFEST}.") from None
        except (ValueError, KeyError, TypeError, AttributeError):
            raise _damaged(folder, f"{MANIFEST} cannot be read") from None

    def write(self, folder: Path) -> None:
        fields = json.loads(json.dumps(asdict(self)))
        del fields["version"]
        fields = {"format": FORMAT_VERSION, "version": _digest(fields), **fields}
        (folder / MANIFEST).write_text(json.dumps(fields, indent=1) + "\n", encoding="utf-8")


def _digest(fields: Mapping[str, Any]) -> str:
    return hashlib.sha256(json.dumps(fields, sort_keys=True).encode()).hexdigest()[:12]


def read_model(folder: Path) -> tuple[Manifest, dict[str, bytes]]:
    """The manifest and the files that it lists, each checked against it."""
    manifest = Manifest.read(folder)
    return manifest, {name: read_file(folder, manifest, name) for name in manifest.files}


def read_file(folder: Path, manifest: Manifest, name: str) -> bytes:
    if Path(name).name != name or not (folder / name).is_file():
        raise _damaged(folder, f"{name} is missing")
    content = (folder / name).read_bytes()
    if hashlib.sha256(content).hexdigest() != manifest.files[name]:
        raise _damaged(folder, f"{name} is not the file that {MANIFEST} lists")
    return content


def add_file(folder: Path, name: str, content: bytes) -> None:
    manifest = Manifest.read(folder)
    (folder / name).write_bytes(content)
    replace(manifest, files=manifest.files | {name: hashlib.sha256(content).hexdigest()}).write(folder)


def write_model(folder: Path, encoder: dict[str, Any], config: Config, files: Mapping[str, bytes]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    digests = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    Manifest(encoder, config, Calibration(), digests).write(folder)


def quantise(matrix: Floats, top: int = 127) -> tuple[NDArray[np.int8], Floats]:
    """Integers within ±`top`, and for each row the scale that turns them back."""
    scale = np.maximum(np.abs(matrix).max(axis=1), 1e-8) / np.float32(top)
    return np.rint(matrix / scale[:, None]).astype(np.int8), scale


def pack_weights(weights: Mapping[str, Floats]) -> bytes:
    """Half precision, and 8 bits for the word embeddings and each layer's widest matrix, which bear it best."""
    stored: dict[str, NDArray[Any]] = {}
    for name, value in weights.items():
        if name.endswith(("word_embeddings.weight", "intermediate.dense.weight")):
            stored[name], stored[name + SCALE] = quantise(value)
        else:
            stored[name] = value.astype(np.float16)
    return safetensors.save(stored)


class Weights(Mapping[str, Floats]):
    """Each is unpacked when it is asked for, since all at once would take several times the memory."""

    def __init__(self, stored: Mapping[str, NDArray[Any]]) -> None:
        self.stored = stored

    @classmethod
    def read(cls, *contents: bytes) -> Self:
        return cls({name: value for content in contents for name, value in safetensors.load(content).items()})

    def __getitem__(self, name: str) -> Floats:
        value = self.stored[name].astype(np.float32)
        return value * self.stored[name + SCALE][:, None] if name + SCALE in self.stored else value

    def __iter__(self) -> Iterator[str]:
        return (name for name in self.stored if not name.endswith((SCALE, DAMPING)))

    def __len__(self) -> int:
        return sum(1 for _ in self)


def unpack_weights(content: bytes) -> dict[str, Floats]:
    return dict(Weights.read(content))


def _damaged(folder: Path, cause: str) -> NegfocusError:
    return NegfocusError(f"The model in {folder} is damaged: {cause}. Restore it, or choose another with --model.")
