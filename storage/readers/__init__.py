"""Reads news corpora as people have them. `read_records` streams a file cheaply; `to_document` does the costly rest."""

from negfocus_storage.readers.documents import to_document
from negfocus_storage.readers.files import is_marker, read_records
from negfocus_storage.readers.records import Document, ReadOptions, Record, Reject

__all__ = ["Document", "ReadOptions", "Record", "Reject", "is_marker", "read_records", "to_document"]
