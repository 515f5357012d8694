"""Saved pages. The article is extracted later, by `to_document`."""

import re

from negfocus_storage.readers.open_file import OpenFile, Outcomes
from negfocus_storage.readers.records import Record
from negfocus_storage.readers.streams import cut_short, read_whole

_BOX = re.compile(rb"<(/?)(?:article|div|main|section|script)[\s>]")


def read(file: OpenFile) -> Outcomes:
    page = read_whole(file.stream, "page")
    if _is_cut(page.lower()):
        raise cut_short()
    yield Record(file.source, file.place(), page=page)


def _is_cut(page: bytes) -> bool:
    """HTML may leave out its last end tags, so their absence counts only along with another sign."""
    if b"</body" in page or b"</html" in page or not (b"<body" in page or b"<html" in page):
        return False
    boxes = _BOX.findall(page)
    closes_what_it_need_not = b"</head>" in page or b"</p>" in page
    return boxes.count(b"") > boxes.count(b"/") or (closes_what_it_need_not and not page.rstrip().endswith(b">"))
