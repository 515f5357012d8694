"""From a model's name to its files. This is the half of the registry that reads, which `negfocus.load` needs too."""

import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import platformdirs

from negfocus.errors import NegfocusError
from negfocus.model.files import MANIFEST, SHIPPED, Manifest

SHIPPED_NAME = "shipped"
PROMOTIONS = "promotions.json"  # the versions promoted and not rolled back; the last is current
RECORD = "record.json"


def registry_url(given: str | None = None) -> str:
    """By default `$NEGFOCUS_REGISTRY`, or else the user's data folder."""
    default = platformdirs.user_data_path("negfocus") / "models"
    return _absolute(given or os.environ.get("NEGFOCUS_REGISTRY") or str(default))


def read_promotions(registry: str) -> list[str]:
    try:
        return list(read_json(f"{registry}/{PROMOTIONS}"))
    except FileNotFoundError:
        return []


def read_json(url: str) -> Any:
    try:
        return json.loads(_read(url))
    except ValueError:
        raise NegfocusError(f"{url} is damaged. Restore it or remove it.") from None


def find_model(name: str | None, registry: str) -> str | None:
    """The place of a version, `shipped`, a folder or a URL. None is the place of the model that ships.

    With no name, it is that of `$NEGFOCUS_MODEL`, or else of the current version.
    """
    name = name or os.environ.get("NEGFOCUS_MODEL") or [SHIPPED_NAME, *read_promotions(registry)][-1]
    if name == SHIPPED_NAME:
        return None
    if not name.isalnum():
        return _absolute(name)
    with suppress(FileNotFoundError, NotADirectoryError):
        _read(f"{(home := f'{registry}/versions/{name}')}/{RECORD}")
        with model_folder(home, manifest_only=True) as folder:
            if (found := Manifest.read(folder).version) != name:
                raise NegfocusError(f"{home} holds model {found}, not {name}. Restore it, or roll back.")
        return home
    if Path(name).exists():
        return _absolute(name)
    if name != Manifest.read(SHIPPED).version:
        raise NegfocusError(f"{name} is neither a folder nor a version in {registry}. See `negfocus models`.")
    return None


@contextmanager
def model_folder(location: str | None, version: str | None = None, manifest_only: bool = False) -> Iterator[Path]:
    """The model on this machine's disk. With `version`, only if it is still that one."""
    with _on_disk(location, manifest_only) as folder:
        if version and (found := Manifest.read(folder).version) != version.partition("+")[0]:
            raise NegfocusError(
                f"The run uses model {version}, but {location or 'this installation'} has {found}. "
                "Give every machine the same release, and a model that all of them can read."
            )
        yield folder


@contextmanager
def _on_disk(location: str | None, manifest_only: bool) -> Iterator[Path]:
    if location is None or "://" not in location:
        yield Path(location or SHIPPED)
        return
    with tempfile.TemporaryDirectory(prefix="negfocus-model-") as copy:
        name, folder = MANIFEST, Path(copy)
        try:
            (folder / name).write_bytes(_read(f"{location}/{name}"))
            for name in () if manifest_only else Manifest.read(folder).files:
                (folder / Path(name).name).write_bytes(_read(f"{location}/{name}"))
        except FileNotFoundError:
            raise NegfocusError(f"{location} is not a model: it has no {name}.") from None
        yield folder


def _read(url: str) -> bytes:
    if "://" not in url:
        return Path(url).read_bytes()
    import fsspec

    try:
        filesystem, path = fsspec.url_to_fs(url, use_listings_cache=False)
    except (ImportError, ValueError) as error:
        raise NegfocusError(f"{url} cannot be opened: {error}") from None
    return bytes(filesystem.cat_file(path))


def _absolute(url: str) -> str:
    return url.rstrip("/") if "://" in url else str(Path(url).expanduser().absolute())
