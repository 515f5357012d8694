"""Byte streams that tell a failing file system from bad content."""

import io
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from negfocus_storage.readers import limits
from negfocus_storage.readers.records import Unreadable
from negfocus_storage.urls import is_http

_BLOCK = 1 << 16


class SourceFile(io.RawIOBase):
    """The file on its file system.

    Decompressors raise OSError for bad bytes, and parsers swallow errors or rename them, so a failure of the
    file system is also kept in `failure`, where no library can hide it.
    """

    def __init__(self, source: str, compressed: bool) -> None:
        self.failure: OSError | None = None
        self._source = source
        self._packed = self._unpacked = 0
        self._file: Any = None
        with self.watched():
            remote = "://" in source and not source.startswith("/")
            self._file = _open_url(source, compressed) if remote else io.FileIO(source)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return not is_http(self._source) and bool(self._file.seekable())

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return int(self._file.seek(offset, whence))

    def readinto(self, buffer: Any) -> int:
        with self.watched():
            data = self._file.read(len(buffer))
        buffer[: len(data)] = data
        self._packed += len(data)
        return len(data)

    def close(self) -> None:
        if self._file is not None:
            self._file.close()
        super().close()

    def count_unpacked(self, size: int) -> None:
        """Holds everything that comes out of this file, at any depth, to one allowance."""
        self._unpacked += size
        limits.check_expansion(self._packed, self._unpacked)

    @contextmanager
    def watched(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.failure = error
            raise
        except Exception as error:  # each remote file system has errors of its own
            self.failure = OSError(f"{self._source}: {str(error) or type(error).__name__}")
            raise self.failure from error


class Unpacked(io.RawIOBase):
    """What a decompressor or an archive gives: counted, and handed on up to the last byte before any damage."""

    def __init__(self, stream: Any, origin: SourceFile) -> None:
        self._stream = stream
        self._origin = origin

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self._stream.read1(min(len(buffer), _BLOCK))
        except EOFError as error:
            raise cut_short() from error
        self._origin.count_unpacked(len(data) + limits.ITEM_WEIGHT * max(data.count(b"\n"), data.count(b"\r")))
        buffer[: len(data)] = data
        return len(data)


class Sips:
    """A seekable stream that gives at most `size` bytes a read, while that is set."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.size: int | None = None
        self._stream = stream
        self.seek, self.tell, self.seekable = stream.seek, stream.tell, stream.seekable

    def read(self, size: int = -1, /) -> bytes:
        return self._stream.read(size if self.size is None else min(size, self.size))


def cut_short() -> Unreadable:
    return Unreadable("truncated", "The file is cut short here. Copy or download it again.")


def read_whole(stream: IO[bytes], what: str, limit: int = limits.RECORD_SIZE) -> bytes:
    blocks = []
    size = 0
    while block := stream.read(_BLOCK):
        blocks.append(block)
        if (size := size + len(block)) > limit:
            raise limits.too_large(what, limit)
    return b"".join(blocks)


@contextmanager
def random_access(stream: IO[bytes], origin: SourceFile) -> Iterator[IO[bytes]]:
    """The stream, or a nameless temporary copy of one that cannot seek."""
    if stream.seekable():
        yield stream
        return
    with tempfile.TemporaryFile() as copy:
        while block := stream.read(_BLOCK):
            with origin.watched():
                copy.write(block)
        yield copy


def _open_url(url: str, compressed: bool) -> Any:
    from negfocus_storage.folder import locate, web  # fsspec is slow to load

    if is_http(url):
        # Servers often label a .gz "Content-Encoding: gzip", and aiohttp would unpack it unchecked.
        raw = {"auto_decompress": False, "headers": {"Accept-Encoding": "gzip"}} if compressed else {}
        return web(**raw).open(url, block_size=0)  # one streamed request, since not every server takes ranges
    # Not fsspec.open, which reads * as a pattern and :: as a chain of file systems.
    return locate(url.partition("::")[0])[0].open(url)
