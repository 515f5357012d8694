"""The AllenNLP archive that a run takes its roles from, known by its content."""

import hashlib
import uuid
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from negfocus.errors import NegfocusError
from negfocus.paper.allennlp.archive import read_config
from negfocus.paper.allennlp.srl import Srl
from negfocus_storage.folder import Folder, Stat, absolute, explained, locate
from negfocus_storage.urls import public_name


@dataclass(frozen=True, slots=True)
class SrlArchive:
    location: str
    digest: str

    @classmethod
    def at(cls, location: str) -> "SrlArchive":
        """The archive that is there now, once it is found to be a role labeller's."""
        path, digest = _fetch(location := absolute(location))
        read_config(path, public_name(location))
        return cls(location, digest)

    def load(self) -> Srl:
        path, digest = _fetch(self.location)
        if digest != self.digest:
            raise NegfocusError(
                f"The run uses the archive {self.digest}, but {public_name(self.location)} is {digest} here. "
                "Give every machine the same one, and do not replace it during a run."
            )
        return Srl(path, public_name(self.location))


def _fetch(location: str) -> tuple[Path, str]:
    with explained(f"read the archive {location}"):
        path = _download(location) if "://" in location else Path(location)
        return path, Folder(str(path.parent), scratch=".").sha256(path.name)[:12]


def _download(url: str) -> Path:
    """A copy in the user's cache, which is fetched again unless the store says that the file is unchanged."""
    filesystem, path = locate(url)
    try:
        stamp = Stat.of(filesystem.info(path)).stamp
    except FileNotFoundError:  # fsspec's carries only the name, and also stands for a server that is down
        raise NegfocusError(f"The archive {public_name(url)} does not exist, or cannot be reached.") from None
    folder = platformdirs.user_cache_path("negfocus") / "srl"
    copy = folder / f"{hashlib.sha256(f'{public_name(url)} {stamp}'.encode()).hexdigest()[:32]}.tar.gz"
    if not stamp or not copy.exists():
        folder.mkdir(parents=True, exist_ok=True)
        partial = folder / f"{uuid.uuid4().hex}.partial"
        try:
            filesystem.get_file(path, str(partial))
            partial.replace(copy)
        finally:
            partial.unlink(missing_ok=True)
    return copy
