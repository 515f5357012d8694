"""Zip archives of any of the formats."""

import zipfile
from functools import partial
from typing import IO

from negfocus_storage.readers import limits
from negfocus_storage.readers.members import Members
from negfocus_storage.readers.open_file import OpenFile, Outcomes
from negfocus_storage.readers.records import Unreadable
from negfocus_storage.readers.streams import Sips, random_access

_ENCRYPTED = 0x1
_SIP = 64


def read(file: OpenFile) -> Outcomes:
    members = Members(file)
    with random_access(file.stream, file.origin) as stream, zipfile.ZipFile(sips := Sips(stream)) as archive:
        for member in archive.infolist():
            if not member.filename.endswith("/"):
                yield from members.read(member.filename, partial(open_member, archive, member, sips))


def open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, sips: Sips) -> IO[bytes]:
    """`sips` is the stream that the archive reads from."""
    if member.flag_bits & _ENCRYPTED:
        raise Unreadable("format", "The member is encrypted. Unpack it with its password first.")
    limits.check_expansion(member.compress_size, member.file_size)
    sips.size = None
    try:
        stream = archive.open(member)
    except (zipfile.BadZipFile, NotImplementedError, OSError, ValueError) as error:
        raise Unreadable("malformed", f"The member cannot be unpacked: {error}.") from error
    if member.compress_type in (zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA):
        sips.size = _SIP  # with these, zipfile unpacks all that it has read at once, and 4 KB can hold gigabytes
    return stream
