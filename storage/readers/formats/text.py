"""Text files: one article; or a Nexis export; or a table, which is what Excel saves as "Unicode text"."""

from negfocus_storage.readers import limits, nexis
from negfocus_storage.readers.charsets import check_decoded
from negfocus_storage.readers.error_pages import check_not_error
from negfocus_storage.readers.formats.csv import read_table
from negfocus_storage.readers.header import is_tab_separated
from negfocus_storage.readers.open_file import OpenFile, Outcomes
from negfocus_storage.readers.records import Record


def read(file: OpenFile) -> Outcomes:
    lines = file.lines()
    if is_tab_separated(lines, file.options):
        yield from read_table(file, lines)
        return
    text = lines.block(limits.RECORD_SIZE + 1)
    if len(text) > limits.RECORD_SIZE:
        raise limits.too_large("text")
    if nexis.is_export(text):
        yield from nexis.read(file, text, "text/plain")
        lines.next()  # raises any damage
    elif not lines.next() and text.strip():
        check_decoded(text, file.options)
        check_not_error(text)
        yield Record(file.source, file.place(), text)
