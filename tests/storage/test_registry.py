import shutil
import uuid
from dataclasses import replace

import pytest

from negfocus.errors import NegfocusError
from negfocus.model.confidence import Calibration
from negfocus.model.files import SHIPPED, WEIGHTS, Manifest
from negfocus_storage.registry import Registry


def add(registry, tmp_path, ceiling):
    folder = shutil.copytree(SHIPPED, tmp_path / uuid.uuid4().hex)
    replace(Manifest.read(folder), calibration=Calibration(ceiling=ceiling)).write(folder)
    version = registry.store(folder).version
    registry.register(version, {"scores": {"focus_end_to_end": ceiling}})
    return version


@pytest.mark.parametrize("remote", [False, True])
def test_promote_and_roll_back(tmp_path, s3, remote):
    registry = Registry(f"{s3}/models-{uuid.uuid4().hex}" if remote else str(tmp_path / "models"))
    first, second = add(registry, tmp_path, 0.1), add(registry, tmp_path, 0.2)
    assert (registry.current(), registry.choose().location) == ("shipped", None)
    registry.promote(first)
    in_use = registry.choose()
    registry.promote(second)
    assert registry.choose().version == second
    [[negation]] = in_use.load().annotate(["It did not rain."])  # a run keeps the version that it began with
    assert negation.model_version == first and negation.focus_confidence <= 0.1
    assert [registry.roll_back(), registry.roll_back()] == [first, "shipped"]
    with pytest.raises(NegfocusError, match="nothing to roll back"):
        registry.roll_back()


@pytest.fixture
def registry(tmp_path):
    return Registry(str(tmp_path / "models"))


def test_a_version_is_never_rewritten(registry, tmp_path):
    version = add(registry, tmp_path, 0.1)
    registry.register(version, {"scores": {}})
    assert [record["scores"] for record in registry.records()] == [{"focus_end_to_end": 0.1}]


def test_a_candidate_does_not_replace_a_model_that_it_was_not_compared_with(registry, tmp_path):
    first, second = add(registry, tmp_path, 0.1), add(registry, tmp_path, 0.2)
    registry.promote(first)
    with pytest.raises(NegfocusError, match="has since been promoted"):
        registry.promote(second, instead_of="shipped")
    assert registry.current() == first


def test_a_damaged_unknown_or_swapped_version_is_refused(registry, tmp_path):
    first, second = add(registry, tmp_path, 0.1), add(registry, tmp_path, 0.2)
    versions = tmp_path / "models" / "versions"
    shutil.copy(versions / first / "model.json", versions / second)
    (versions / first / WEIGHTS).write_bytes(b"")
    for version, message in {first: "damaged", second: f"holds model {first}", "abc": "no version abc"}.items():
        with pytest.raises(NegfocusError, match=message):
            registry.promote(version)
    assert registry.current() == "shipped"
