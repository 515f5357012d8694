"""Saved pages. The article is extracted later, by `to_document`."""

from negfocus_storage.readers.entry import Entry, Outcomes
from negfocus_storage.readers.records import Record
from negfocus_storage.readers.streams import read_whole


def read(entry: Entry) -> Outcomes:
    yield Record(entry.source, entry.place(), page=read_whole(entry.stream, "page"))
