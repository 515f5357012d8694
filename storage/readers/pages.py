"""The article in a page, with its title, date and URL."""

import datetime
import logging
import re
from dataclasses import replace

import trafilatura

from negfocus_storage.readers.charsets import decode_markup
from negfocus_storage.readers.markup import paragraphs, parse, plain_text
from negfocus_storage.readers.records import ReadOptions, Record, Unreadable, encodable

# They log each page with no article, which is a reject already.
for _library in ("trafilatura", "htmldate"):
    logging.getLogger(_library).setLevel(logging.CRITICAL)

# The extensive search makes a date out of any year on the page, such as that of its copyright.
_DATE_SEARCH = {"extensive_search": False, "original_date": True}


def extract(record: Record, options: ReadOptions) -> Record:
    """The record with its text, and with what the page says of itself where the record did not say it."""
    if record.page is None:
        return replace(record, text=plain_text(record.fragment or ""))
    markup = decode_markup(record.page, record.content_type, options)
    if (record.content_type or "").lower().startswith("text/plain"):
        return replace(record, text=markup)
    tree = parse(markup)
    try:
        article = trafilatura.bare_extraction(
            tree, url=record.url, include_comments=False, with_metadata=True, date_extraction_params=dict(_DATE_SEARCH)
        )
    except MemoryError:
        raise
    except Exception as error:  # one odd page must not stop a crawl of thousands
        raise Unreadable("malformed", f"No article could be extracted: {type(error).__name__}: {error}.") from error
    if not isinstance(article, trafilatura.settings.Document):
        return record
    found = paragraphs(article.body)
    if len(found) > 1 and found[0].split() == (article.title or "").split():
        del found[0]  # as in every other format, the title is not part of the text
    return replace(
        record,
        text="\n\n".join(found),
        title=encodable(article.title or "") or None,
        url=record.url or encodable(article.url or "") or None,
        date=article.date and _as_spelled(article.date, markup),
    )


def _as_spelled(found: str, markup: str) -> str:
    """The page's own 03/04/2020, if that is all that the extractor had to go by: it guesses day first."""
    day = datetime.date.fromisoformat(found)
    if re.search(rf"{day.year}[-/.]?0?{day.month}[-/.]?0?{day.day}", markup):
        return found
    either = f"0?(?:{day.day}[-/.]0?{day.month}|{day.month}[-/.]0?{day.day})"
    spelled = re.search(rf"(?<!\d){either}[-/.](?:{day.year}|{day:%y})(?!\d)", markup)
    return spelled[0] if spelled else found
