"""Saved pages. The article is extracted later, by `to_document`."""

from negfocus_storage.readers.open_file import OpenFile, Outcomes
from negfocus_storage.readers.records import Record
from negfocus_storage.readers.streams import read_whole


def read(file: OpenFile) -> Outcomes:
    yield Record(file.source, file.place(), page=read_whole(file.stream, "page"))
