"""The article in a page, with its title, date and URL."""

import copy
import datetime
import logging
import re
import warnings
from dataclasses import replace

from lxml.html import HtmlElement

from negfocus_storage.readers.charsets import decode_markup
from negfocus_storage.readers.containers import join_containers
from negfocus_storage.readers.error_pages import check_not_error
from negfocus_storage.readers.markup import paragraphs, parse, plain_text, wrap_loose_prose
from negfocus_storage.readers.meta import short_fields
from negfocus_storage.readers.records import ReadOptions, Record, Unreadable, encodable, packed

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "SOCKS support")  # from its downloader, which is never used
    import trafilatura
    from trafilatura.settings import DEFAULT_CONFIG, Document

STRAY_BYTES = "Some pages hold bytes that are not valid in their encoding. Those read as \ufffd, as in a browser."

# They log each page with no article, which is a reject already.
for _library in ("trafilatura", "htmldate"):
    logging.getLogger(_library).setLevel(logging.CRITICAL)

# The extensive search makes a date out of any year on the page, such as that of its copyright.
_DATE_SEARCH = {"extensive_search": False, "original_date": True}
# By default, an article under 250 characters is taken for a failure, and replaced by all the text of the page.
_CONFIG = copy.deepcopy(DEFAULT_CONFIG)
_CONFIG["DEFAULT"]["MIN_EXTRACTED_SIZE"] = "10"
# Menus, margins and notices, which can outweigh a short article; but not a wrapper that holds the article too.
_NOTICE = " or ".join(f"contains(concat(@class, @id), '{word}')" for word in ("cookie", "consent", "gdpr"))
_FURNITURE = (
    f"//*[self::nav or self::aside or self::footer or @role='navigation' or {_NOTICE}]"
    "[not(descendant-or-self::*[self::body or self::main or self::article or self::h1])]"
    "[self::nav or string-length(normalize-space()) < 1000]"
)
_AD_LABEL = re.compile(r"\W*(?:advertisement|(?:story|article) continues below.{0,20})\W*", re.IGNORECASE)
_SAVED_FROM = re.compile(r"<!-- saved from url=\(\d+\)(https?://\S+) -->")  # what browsers add to a saved page
_HEADLINE_CLASS = re.compile(r"(?:post|entry|article)[-_]+title|headline")


def extract(record: Record, options: ReadOptions) -> Record:
    """The record with its text, and with what the page says of itself where the record did not say it."""
    if record.page is None:
        return replace(record, text=plain_text(record.fragment or ""))
    markup = decode_markup(record.page, record.content_type, options)
    check_not_error(markup)
    if (record.content_type or "").lower().startswith("text/plain"):
        return replace(record, text=markup)
    tree = parse(markup)
    wrap_loose_prose(tree)
    article = _article(tree, record.url)
    if article and join_containers(tree, " ".join(paragraphs(article.body))):
        article = _article(tree, record.url)
    found = [each for each in paragraphs(article.body) if not _AD_LABEL.fullmatch(each)] if article else []
    check_not_error("\n".join(found), tree.findtext(".//title"), tree.findtext(".//h1"))
    if not article:
        return record
    title, link = _marked_headline(tree) or (article.title or "", None)
    saved_from = _SAVED_FROM.search(markup[:2000])
    others = {"outlet": article.sitename, "section": article.categories, "author": article.author}
    if len(found) > 1 and found[0].split() == title.split():
        del found[0]  # as in every other format, the title is not part of the text
    return replace(
        record,
        text="\n\n".join(found),
        title=record.title or encodable(title) or None,
        url=record.url or encodable(article.url or (saved_from[1] if saved_from else link) or "") or None,
        date=record.date or (article.date and _as_spelled(article.date, markup)),
        warning=STRAY_BYTES if any("\ufffd" in paragraph for paragraph in found) else record.warning,
        meta=record.meta or packed(short_fields(others, options)),
    )


def _article(tree: HtmlElement, url: str | None) -> Document | None:
    try:
        article = trafilatura.bare_extraction(
            copy.deepcopy(tree),
            url=url,
            include_comments=False,
            with_metadata=True,
            date_extraction_params=dict(_DATE_SEARCH),
            prune_xpath=_FURNITURE,
            config=_CONFIG,
        )
    except MemoryError:
        raise
    except Exception as error:  # one odd page must not stop a crawl of thousands
        raise Unreadable("malformed", f"No article could be extracted: {type(error).__name__}: {error}.") from error
    return article if isinstance(article, Document) else None


def _marked_headline(tree: HtmlElement) -> tuple[str, str | None] | None:
    """A heading that is marked as the headline and is in the window's title, with its permanent link.

    trafilatura takes a lone h1 first, which on many blogs is the site's name.
    """
    window = " ".join((tree.findtext(".//title") or "")[:1000].split())
    for heading in tree.iter("h1", "h2"):
        if _HEADLINE_CLASS.search(heading.get("class", "")):
            text = " ".join("".join(heading.itertext()).split())
            if text and text in window:
                link = heading.find(".//a[@rel='bookmark']")
                return text, None if link is None else link.get("href")
    return None


def _as_spelled(found: str, markup: str) -> str:
    """The page's own 03/04/2020, if that is all that the extractor had to go by: it guesses day first."""
    day = datetime.date.fromisoformat(found)
    if re.search(rf"{day.year}[-/.]?0?{day.month}[-/.]?0?{day.day}", markup):
        return found
    either = f"0?(?:{day.day}[-/.]0?{day.month}|{day.month}[-/.]0?{day.day})"
    spelled = re.search(rf"(?<!\d){either}[-/.](?:{day.year}|{day:%y})(?!\d)", markup)
    return spelled[0] if spelled else found
