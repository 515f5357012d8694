"""Plain text: one article a file."""

from negfocus_storage.readers.open_file import BOM, OpenFile, Outcomes
from negfocus_storage.readers.records import Record
from negfocus_storage.readers.streams import read_whole


def read(file: OpenFile) -> Outcomes:
    file.check_start()
    text = read_whole(file.stream, "text").decode(file.encoding).removeprefix(BOM)
    file.check_decoded(text)
    if text.strip():
        yield Record(file.source, file.place(), text)
