import json
import shutil

import pytest

import negfocus
from negfocus.model.files import MANIFEST, SHIPPED, WEIGHTS, Manifest


def test_the_shipped_model_is_small_and_its_card_describes_it():
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) <= 40_000_000
    assert Manifest.read(SHIPPED).version in (SHIPPED / "README.md").read_text()


def edit_manifest(folder, **changes):
    (folder / MANIFEST).write_text(json.dumps(json.loads((folder / MANIFEST).read_text()) | changes))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / WEIGHTS).write_bytes(b"cut"), "weights.safetensors is not the file"),
        (lambda folder: (folder / "focus.onnx").unlink(), "focus.onnx is missing"),
        (lambda folder: (folder / MANIFEST).write_text("{"), "model.json cannot be read"),
        (lambda folder: (folder / MANIFEST).unlink(), "is not a model"),
        (lambda folder: edit_manifest(folder, encoder={}), "does not match its version"),
        (lambda folder: edit_manifest(folder, format=3), "has format 3.*Upgrade"),
    ],
)
def test_a_damaged_model_is_refused(tmp_path, damage, message):
    folder = shutil.copytree(SHIPPED, tmp_path / "model")
    damage(folder)
    with pytest.raises(negfocus.NegfocusError, match=message):
        negfocus.load(folder)
