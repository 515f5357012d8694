"""Zip archives of any of the formats."""

import zipfile
from functools import partial
from typing import IO, Any, cast

from negfocus_storage.readers import limits
from negfocus_storage.readers.members import Members
from negfocus_storage.readers.open_file import OpenFile, Outcomes
from negfocus_storage.readers.records import Unreadable
from negfocus_storage.readers.streams import random_access

_ENCRYPTED = 0x1
_SIP = 64


def read(file: OpenFile) -> Outcomes:
    members = Members(file)
    with random_access(file.stream, file.origin) as stream, zipfile.ZipFile(stream) as archive:
        for member in archive.infolist():
            if not member.filename.endswith("/"):
                yield from members.read(member.filename, partial(_open, archive, member))


def _open(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.flag_bits & _ENCRYPTED:
        raise Unreadable("format", "The member is encrypted. Unpack it with its password first.")
    limits.check_expansion(member.compress_size, member.file_size)
    try:
        stream: Any = archive.open(member)
    except (zipfile.BadZipFile, NotImplementedError, OSError, ValueError) as error:
        raise Unreadable("malformed", f"The member cannot be unpacked: {error}.") from error
    if member.compress_type in (zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA):
        # With these, zipfile unpacks all that it has read at once, and 4 KB can hold gigabytes.
        stream.MIN_READ_SIZE = 0
        stream.read1 = lambda size, read=stream.read1: read(min(size, _SIP))
    return cast(IO[bytes], stream)
