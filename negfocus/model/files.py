"""A model's folder: its manifest, weights, tokenizer and graphs. Nothing in it is executed or unpickled."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from safetensors import numpy as safetensors

from negfocus.errors import NegfocusError
from negfocus.model.confidence import Calibration
from negfocus.model.inputs import Floats

SHIPPED = Path(__file__).parent / "shipped"
FORMAT_VERSION = 1
MANIFEST, WEIGHTS, TOKENIZER = "model.json", "weights.safetensors", "tokenizer.json"
PAPER = "paper.json"  # only in a model with the paper's networks, whose files' names all start with "paper"
SCALE, DAMPING = ":scale", ":damping"  # after a matrix's name; the second is only for the 8-bit path


@dataclass(frozen=True, slots=True)
class Manifest:
    """`version` is a digest of the rest, so one version always means one behaviour."""

    encoder: dict[str, Any]  # the Hugging Face configuration
    calibration: Calibration
    files: dict[str, str]  # each file's SHA-256

    @property
    def version(self) -> str:
        return hashlib.sha256(json.dumps(asdict(self), sort_keys=True).encode()).hexdigest()[:12]

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            fields = json.loads((folder / MANIFEST).read_bytes())
            if fields["format"] != FORMAT_VERSION:
                raise NegfocusError(
                    f"The model in {folder} has format {fields['format']}, and this release reads format "
                    f"{FORMAT_VERSION}. Upgrade negfocus."
                )
            manifest = cls(fields["encoder"], Calibration(**fields["calibration"]), fields["files"])
            if manifest.version != fields["version"]:
                raise _damaged(folder, f"{MANIFEST} does not match its version")
        except (FileNotFoundError, NotADirectoryError):
            raise NegfocusError(f"{folder} is not a model: it has no {MANIFEST}.") from None
        except (ValueError, KeyError, TypeError):
            raise _damaged(folder, f"{MANIFEST} cannot be read") from None
        return manifest

    def write(self, folder: Path) -> None:
        fields = {"format": FORMAT_VERSION, "version": self.version, **asdict(self)}
        (folder / MANIFEST).write_text(json.dumps(fields, indent=1) + "\n", encoding="utf-8")


def read_model(folder: Path) -> tuple[Manifest, dict[str, bytes]]:
    """The manifest and the files that it lists, each checked against it."""
    manifest = Manifest.read(folder)
    files = {}
    for name, digest in manifest.files.items():
        if Path(name).name != name or not (folder / name).is_file():
            raise _damaged(folder, f"{name} is missing")
        files[name] = (folder / name).read_bytes()
        if hashlib.sha256(files[name]).hexdigest() != digest:
            raise _damaged(folder, f"{name} is not the file that {MANIFEST} lists")
    return manifest, files


def write_model(folder: Path, encoder: dict[str, Any], files: Mapping[str, bytes]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    digests = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    Manifest(json.loads(json.dumps(encoder)), Calibration(), digests).write(folder)


def quantise(matrix: Floats, top: int = 127) -> tuple[NDArray[np.int8], Floats]:
    """Integers within ±`top`, and for each row the scale that turns them back."""
    scale = np.maximum(np.abs(matrix).max(axis=1), 1e-8) / np.float32(top)
    return np.rint(matrix / scale[:, None]).astype(np.int8), scale


def pack_weights(weights: Mapping[str, Floats]) -> bytes:
    """Half precision, and 8 bits for the word embeddings, which are half of all the weights."""
    stored: dict[str, NDArray[Any]] = {}
    for name, value in weights.items():
        if name.endswith("word_embeddings.weight"):
            stored[name], stored[name + SCALE] = quantise(value)
        else:
            stored[name] = value.astype(np.float16)
    return safetensors.save(stored)


def unpack_weights(content: bytes) -> dict[str, Floats]:
    stored = safetensors.load(content)
    return {
        name: value * stored[name + SCALE][:, None] if name + SCALE in stored else value.astype(np.float32)
        for name, value in stored.items()
        if not name.endswith(SCALE)
    }


def _damaged(folder: Path, cause: str) -> NegfocusError:
    return NegfocusError(f"The model in {folder} is damaged: {cause}. Restore it, or choose another with --model.")
