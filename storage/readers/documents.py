"""From a record to a document: the costly half of reading."""

import re

from negfocus.text.language import other_language
from negfocus_storage.readers.dates import read_date
from negfocus_storage.readers.meta import short_fields, without_copies
from negfocus_storage.readers.records import Document, ReadOptions, Record, Reject, Unreadable, unpacked

CUT = "Some texts end in a mark such as [+1234 chars]: their source cut them short, so only their start was read."

_CUT_MARK = re.compile(r"\[\+?\d[\d,]* chars\]\s*$")


def to_document(record: Record, options: ReadOptions) -> Document | Reject:
    """Extracts the article from any markup, checks that it is English and reads its date."""
    try:
        record = _with_text(record, options)
        if not record.text or record.text.isspace():
            raise Unreadable("empty", "No article text was found.")
        if language := other_language(record.text):
            raise Unreadable("language", f"The text is not English; it looks like {language}.")
    except Unreadable as problem:
        return problem.at(record.source, record.place)
    published, warning = read_date(record.date, options.date_order)
    meta = without_copies(unpacked(record.meta), record.text)
    if _CUT_MARK.search(record.text[-40:]):
        warning, meta = CUT, meta | short_fields({"truncated": True}, options)
    return Document(
        record.source,
        record.place,
        record.id or None,
        record.text,
        record.title,
        record.url,
        published,
        extracted=(record.page, record.fragment, record.content_type) != (None, None, None),
        warning=warning or record.warning,
        meta=meta,
    )


def _with_text(record: Record, options: ReadOptions) -> Record:
    if record.page is None and record.fragment is None:
        return record
    from negfocus_storage.readers.pages import extract  # slow to load

    return extract(record, options)
