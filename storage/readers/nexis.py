"""Nexis exports: many articles in one text, each between labelled lines such as "Byline:" and "Load-Date:"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from negfocus_storage.readers.charsets import check_decoded
from negfocus_storage.readers.dates import MONTH
from negfocus_storage.readers.meta import short_fields
from negfocus_storage.readers.open_file import OpenFile, Outcomes
from negfocus_storage.readers.records import Record, Unreadable, packed
from negfocus_storage.readers.streams import cut_short


def _line(pattern: str) -> re.Pattern[str]:
    pattern = pattern.replace(" ", r"\s")  # Word files have no-break spaces
    return re.compile(rf"(?<![^\r\n])[^\S\r\n]*+(?:{pattern})[^\S\r\n]*(?![^\r\n])")


# Nexis Uni closes each article with a line, and heads its text "Body".
_END = _line("End of Document")
_BODY = _line("Body")
_AFTER_BODY = _line(r"Classification|Graphic|Load-Date:[^\r\n]*")
# The older exports number each article, and label in capitals.
_NUMBER = _line(r"\d+ of \d+ DOCUMENTS?")
_CAPITAL_LABEL = re.compile(r"(?:BYLINE|SECTION|LENGTH|DATELINE|HIGHLIGHT|SOURCE|HEADLINE|SERIES):")
_AFTER_OLD_BODY = _line(r"(?:LOAD-DATE|LANGUAGE|GRAPHIC|URL|PUBLICATION-TYPE|DOCUMENT-TYPE|JOURNAL-CODE):[^\r\n]*")
_ALWAYS_LABELLED = _line(r"(?i:length|load-date|byline|section):[^\r\n]*|Copyright\s[^\r\n]*")
_LABEL = re.compile(r"([A-Z][A-Za-z-]+(?: [A-Z][a-z]+)?):\s*(.+)")
_DATE = re.compile(rf"(?:\w+day,? )?((?:\d\d? )?{MONTH}\.?,? (?:\d\d?,? )?\d{{4}})\b", re.IGNORECASE)
_COVER_PAGE = re.compile(r"^(?:Job Number|Search Terms|Client/Matter):", re.MULTILINE)
_BLANK_LINE = re.compile(r"\n\s*\n")
_KEPT = {"byline": "author", **{label: label for label in ("section", "dateline", "publication-type", "subject")}}


@dataclass(frozen=True, slots=True)
class _Article:
    title: str | None
    outlet: str | None
    date: str | None
    body: str
    labelled: list[str]


def is_export(text: str) -> bool:
    marked = ("Body" in text and _BODY.search(text)) or ("DOCUMENT" in text and _NUMBER.search(text))
    return bool(marked) and len(_ALWAYS_LABELLED.findall(text)) >= (1 if _END.search(text) else 2)


def read(file: OpenFile, text: str, content_type: str) -> Outcomes:
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "")
    for number, article in enumerate(_numbered(text) if _NUMBER.search(text) else _closed(text), 1):
        try:
            yield _record(file, f"article {number}", article, content_type)
        except Unreadable as problem:
            yield file.reject(f"article {number}", problem)


def _record(file: OpenFile, part: str, article: _Article, content_type: str) -> Record:
    check_decoded("".join([article.title or "", article.body]), file.options)
    if not article.body.strip():
        raise Unreadable("empty", "The article has no body. Export the full documents, not the list of results.")
    labels = {match[1].lower(): match[2] for match in map(_LABEL.match, article.labelled) if match}
    others = {"outlet": article.outlet} | {name: labels.get(label) for label, name in _KEPT.items()}
    return Record(
        file.source,
        file.place(part),
        article.body.strip(),
        title=article.title,
        date=article.date,
        content_type=content_type,
        meta=packed(short_fields(others, file.options)),
    )


def _closed(text: str) -> Iterator[_Article]:
    *articles, rest = _END.split(text)
    if whole := _AFTER_BODY.search(rest):
        articles.append(rest)
    for article in articles:
        head, body = _cut_at(_BODY, article)
        body, tail = _cut_at(_AFTER_BODY, _BODY.sub("", body, count=1))
        above = _filled(_cut_at(_ALWAYS_LABELLED, head)[0])
        at, date = next(_dates(above[::-1]), (-1, None))
        above = above[: len(above) - at - 1]  # the headline, then the outlet
        title = above[-2:-1] if _COVER_PAGE.search(head) else above[:-1]
        yield _Article(" ".join(title) or None, "".join(above[-1:]) or None, date, body, _filled(head + tail))
    if rest.strip() and not whole:
        raise cut_short()


def _numbered(text: str) -> Iterator[_Article]:
    articles = _NUMBER.split(text)[1:]
    for number, article in enumerate(articles, 1):
        top, tail = _cut_at(_AFTER_OLD_BODY, article)
        if number == len(articles) and not tail and _AFTER_OLD_BODY.search(text):
            raise cut_short()
        blocks = [block for block in _BLANK_LINE.split(top) if block.strip()]
        flat = [" ".join(block.split()) for block in blocks]
        labelled = [at for at, block in enumerate(flat[:12]) if _CAPITAL_LABEL.match(block)] or [len(flat)]
        at, date = next(_dates(flat[: labelled[0]]), (0, None))
        title = " ".join(flat[at + 1 : labelled[0]][-1:]) or None
        body = "\n\n".join(blocks[labelled[-1] + 1 :])
        yield _Article(title, flat[0] if at else None, date, body, flat[: labelled[-1] + 1] + _filled(tail))


def _cut_at(line: re.Pattern[str], text: str) -> tuple[str, str]:
    at = match.start() if (match := line.search(text)) else len(text)
    return text[:at], text[at:]


def _filled(text: str) -> list[str]:
    return [" ".join(line.split()) for line in text.split("\n") if line.strip()]


def _dates(lines: list[str]) -> Iterator[tuple[int, str | None]]:
    return ((at, match[1]) for at, match in enumerate(map(_DATE.match, lines)) if match)
