"""Trained models by version, and which of them is current."""

import datetime
import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from negfocus.annotator import Parser
from negfocus.api import Model
from negfocus.errors import NegfocusError
from negfocus.lookup import (
    PROMOTIONS,
    RECORD,
    SHIPPED_NAME,
    find_model,
    model_folder,
    read_json,
    read_promotions,
    registry_url,
)
from negfocus.model.files import MANIFEST, read_model
from negfocus_storage.folder import Folder, absolute, explained
from negfocus_storage.lock import exclusive
from negfocus_storage.registry.srl_archive import SrlArchive

SrlName = Literal["builtin", "allennlp"]


@dataclass(frozen=True, slots=True)
class ModelRef:
    """One exact model, in a form that can be sent to a worker. No `location` means the one that ships."""

    version: str  # with `roles`, the network's and then +allennlp.DIGEST
    location: str | None = None
    roles: SrlArchive | None = None

    @classmethod
    def at(cls, location: str | None) -> "ModelRef":
        """The model that is there now, once it is found sound."""
        location = location and absolute(location)
        with explained(f"read the model at {location}"), model_folder(location) as folder:
            return cls(read_model(folder)[0].version, location)

    def with_roles(self, srl: SrlName, archive: str | None) -> "ModelRef":
        """This model under the options --srl and --srl-model."""
        if (srl == "allennlp") != bool(archive):
            raise NegfocusError("--srl allennlp and --srl-model PATH_OR_URL go together. Give both or neither.")
        if not archive:
            return self
        roles = SrlArchive.at(archive)
        return ModelRef(f"{self.version}+allennlp.{roles.digest}", self.location, roles)

    def load(self, device: str = "cpu") -> Model:
        labeller = self.roles.load() if self.roles else None
        with explained(f"read the model {self.location or self.version}"):
            return Model(self.location, device, 1, labeller, self.version)

    def parser(self) -> Parser:
        with self.folder() as folder:
            return Parser(folder, self.version)

    @contextmanager
    def folder(self) -> Iterator[Path]:
        with ExitStack() as stack:
            with explained(f"read the model {self.location or self.version}"):
                folder = stack.enter_context(model_folder(self.location, self.version))
            yield folder


class Registry:
    """A folder or an fsspec URL: by default `$NEGFOCUS_REGISTRY`, or else the user's data folder."""

    def __init__(self, url: str | None = None) -> None:
        self._folder = Folder(registry_url(url), scratch=".partial")
        self.url = self._folder.url

    def choose(self, name: str | None = None) -> ModelRef:
        """A version, `shipped`, or a model's folder or URL. By default `$NEGFOCUS_MODEL`, or else the current one."""
        with explained(f"read the registry {self.url}"):
            location = find_model(name, self.url)
        return ModelRef.at(location)

    def current(self) -> str:
        return ([SHIPPED_NAME, *self._promotions()])[-1]

    def records(self) -> list[dict[str, Any]]:
        """What is known of each version, oldest first."""
        with explained(f"read the registry {self.url}"):
            paths = self._folder.fs.find(self._folder.path("versions"))
            names = [f"versions/{Path(path).parent.name}/{RECORD}" for path in paths if path.endswith(f"/{RECORD}")]
            return sorted((read_json(f"{self.url}/{name}") for name in names), key=lambda record: record["created"])

    def store(self, model: Path) -> ModelRef:
        """Copy a model in. It is no version until `register` gives it a record, and is never changed after that."""
        manifest, files = read_model(model)
        home = f"versions/{manifest.version}"
        with explained(f"write to the registry {self.url}"):
            if not self._folder.exists(f"{home}/{RECORD}"):
                for name, content in (files | {MANIFEST: (model / MANIFEST).read_bytes()}).items():
                    self._folder.write(f"{home}/{name}", content)
        return ModelRef(manifest.version, f"{self.url}/{home}")

    def register(self, version: str, record: dict[str, Any]) -> None:
        created = datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")
        content = json.dumps({"version": version, "created": created, **record}, indent=1).encode()
        with explained(f"write to the registry {self.url}"):
            if not self._folder.exists(f"versions/{version}/{RECORD}"):
                self._folder.write(f"versions/{version}/{RECORD}", content)

    def promote(self, version: str, instead_of: str | None = None) -> None:
        """With `instead_of`, only if that is still the current version."""
        if version != SHIPPED_NAME and version not in (record["version"] for record in self.records()):
            raise NegfocusError(f"There is no version {version} in {self.url}. See `negfocus models`.")
        self.choose(version)
        with self._changing() as promotions:
            current = [SHIPPED_NAME, *promotions][-1]
            if instead_of not in (None, current):
                raise NegfocusError(f"{version} was compared with {instead_of}, but {current} has since been promoted.")
            if version != current:
                promotions.append(version)

    def roll_back(self) -> str:
        """Undo the last promotion, and return the version that is current again."""
        with self._changing() as promotions:
            if not promotions:
                raise NegfocusError("There is nothing to roll back: the shipped model is current.")
            promotions.pop()
            self.choose(previous := [SHIPPED_NAME, *promotions][-1])
        return previous

    def check_writable(self) -> None:
        with self._changing():
            pass

    @contextmanager
    def _changing(self) -> Iterator[list[str]]:
        with explained(f"write to the registry {self.url}"), exclusive(self._folder, "lock") as check_lock:
            promotions = self._promotions()
            yield promotions
            check_lock()
            self._folder.write(PROMOTIONS, json.dumps(promotions).encode())

    def _promotions(self) -> list[str]:
        with explained(f"read the registry {self.url}"):
            return read_promotions(self.url)
