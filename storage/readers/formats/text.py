"""Plain text: one article a file."""

from negfocus_storage.readers.entry import BOM, Entry, Outcomes
from negfocus_storage.readers.records import Record
from negfocus_storage.readers.streams import read_whole


def read(entry: Entry) -> Outcomes:
    entry.check_start()
    text = read_whole(entry.stream, "text").decode(entry.encoding).removeprefix(BOM)
    entry.check_decoded(text)
    if text.strip():
        yield Record(entry.source, entry.place(), text)
