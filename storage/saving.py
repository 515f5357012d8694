"""Saves a file that a user named with --out, on disk or in an object store."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from fsspec.implementations.local import LocalFileSystem

from negfocus.errors import NegfocusError
from negfocus_storage.folder import explained, locate


def check_suffix(out: str, suffixes: Collection[str], advice: str) -> None:
    """A program opens a file by its ending, so a wrong one is refused. No ending claims nothing."""
    if (suffix := PurePosixPath(out).suffix) and suffix.lower() not in suffixes:
        raise NegfocusError(f"--out cannot end in {suffix}: give {' or '.join(suffixes)}. {advice}".strip())


@contextmanager
def saving(out: str) -> Iterator[Path]:
    """A path to write to. The file takes the place of `out` once it is whole, and so do any that lie beside it."""
    filesystem, path = locate(out)
    target, is_local = Path(path), isinstance(filesystem, LocalFileSystem)
    with explained(f"write --out {out}"):
        if is_local:  # on S3 this would create a mistyped bucket
            if target.exists() and not (target.is_file() or target.is_dir()):  # such as /dev/stdout
                yield target
                return
            target = target.resolve()
            target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".negfocus-", dir=target.parent if is_local else None) as scratch:
            yield Path(scratch) / target.name
            for file in Path(scratch).iterdir():
                if is_local:
                    file.replace(target.with_name(file.name))
                else:
                    filesystem.put_file(str(file), path.removesuffix(target.name) + file.name)
