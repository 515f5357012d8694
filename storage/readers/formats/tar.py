"""Tar archives of any of the formats, streamed.

Each member is opened as an archive of its own. Past its first header, tarfile takes a missing or damaged one for the
end of the archive, and it keeps every header in memory.
"""

import io
import tarfile
from functools import partial
from typing import IO, Any

from negfocus_storage.readers import limits
from negfocus_storage.readers.members import Members
from negfocus_storage.readers.open_file import OpenFile, Outcomes
from negfocus_storage.readers.records import Unreadable

_BLOCK = 512


class _Counted:
    def __init__(self, stream: io.BufferedReader) -> None:
        self._stream = stream
        self._count = 0

    def read(self, size: int) -> bytes:
        data = self._stream.read(size)
        self._count += len(data)
        return data

    def skip_to(self, offset: int) -> None:
        while self._count < offset and self.read(min(offset - self._count, limits.MEGABYTE)):
            pass


def read(file: OpenFile) -> Outcomes:
    members = Members(file)
    while True:
        stream: Any = _Counted(file.stream)
        with _open_next(stream) as archive:
            if (member := archive.next()) is None:
                break
            if member.sparse is not None:
                raise Unreadable("format", "The archive holds a sparse file, which is not read. Unpack it first.")
            if not member.isdir():
                yield from members.read(member.name, partial(_open, archive, member))
        if not (member.isdir() or member.islnk() or member.issym() or member.isdev()):
            stream.skip_to(member.offset_data + member.size + -member.size % _BLOCK)
    # A compressed file's checksum comes after the archive's end.
    while file.stream.read1(limits.MEGABYTE):
        pass


def _open_next(stream: Any) -> tarfile.TarFile:
    try:
        return tarfile.open(fileobj=stream, mode="r|", bufsize=_BLOCK)  # one block, so that it never reads ahead
    except tarfile.ReadError as error:
        raise Unreadable("malformed", f"The archive is damaged or cut short, or is not a tar file: {error}.") from None


def _open(archive: tarfile.TarFile, member: tarfile.TarInfo) -> IO[bytes]:
    if not member.isfile() or (stream := archive.extractfile(member)) is None:
        raise Unreadable("format", "The member is a link or a device, not a file.")
    return stream
