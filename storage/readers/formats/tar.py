"""Tar archives of any of the formats, streamed."""

import tarfile
from functools import partial
from typing import IO, Any, Self

from negfocus_storage.readers import limits
from negfocus_storage.readers.members import Members
from negfocus_storage.readers.open_file import OpenFile, Outcomes
from negfocus_storage.readers.records import Unreadable
from negfocus_storage.readers.streams import ShortReads


class _Header(tarfile.TarInfo):
    """tarfile takes a missing or damaged header for the end of the archive."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if isinstance(error, tarfile.EOFHeaderError):  # type: ignore[attr-defined]
                raise
            raise Unreadable(
                "malformed", f"The archive is damaged or cut short, or is not a tar file: {error}."
            ) from None


def read(file: OpenFile) -> Outcomes:
    members = Members(file)
    stream: Any = ShortReads(file.stream)
    with tarfile.open(fileobj=stream, mode="r|", tarinfo=_Header) as archive:
        while member := archive.next():
            if not member.isdir():
                yield from members.read(member.name, partial(_open, archive, member))
            archive.members.clear()  # type: ignore[attr-defined]  # or it keeps every header
    # A compressed file's checksum comes after the archive's end.
    while file.stream.read1(limits.MEGABYTE):
        pass


def _open(archive: tarfile.TarFile, member: tarfile.TarInfo) -> IO[bytes]:
    if not member.isfile() or (stream := archive.extractfile(member)) is None:
        raise Unreadable("format", "The member is a link or a device, not a file.")
    return stream
