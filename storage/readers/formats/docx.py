"""Word files: one article, or a Nexis export. Tracked changes are read as if accepted."""

import re
import zipfile

from lxml import etree

from negfocus_storage.readers import limits, nexis
from negfocus_storage.readers.formats.zip import open_member
from negfocus_storage.readers.open_file import OpenFile, Outcomes
from negfocus_storage.readers.records import Record, Unreadable
from negfocus_storage.readers.streams import Sips, Unpacked, random_access

_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
_MAIN_PART = re.compile(r"word/document\d*\.xml")
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNSEEN = frozenset({"del", "moveFrom", "Fallback", "tabs"})  # "Fallback" repeats a text box; "tabs" sets tab stops


def read(file: OpenFile) -> Outcomes:
    body = _Body()
    with random_access(file.stream, file.origin) as stream, zipfile.ZipFile(sips := Sips(stream)) as archive:
        if not (name := next(filter(_MAIN_PART.fullmatch, archive.namelist()), None)):
            raise Unreadable("malformed", "This is not a Word file. If it is an archive, end its name in .zip.")
        with open_member(archive, archive.getinfo(name), sips) as part:
            parser = etree.XMLParser(target=body, resolve_entities=False)
            for block in iter(lambda: Unpacked(part, file.origin).read(limits.MEGABYTE), b""):
                parser.feed(block)
            parser.close()
    text = "\n\n".join(body.paragraphs)
    if nexis.is_export(text):
        yield from nexis.read(file, text, _TYPE)
    elif text:
        if body.title and len(body.paragraphs) > 1:
            text = "\n\n".join(body.paragraphs[1:])
        yield Record(file.source, file.place(), text, title=body.title, content_type=_TYPE)


class _Body:
    """A parser target, since the tree of a long export is many times the size of its text."""

    def __init__(self) -> None:
        self.paragraphs: list[str] = []
        self.title: str | None = None  # the first paragraph, if it is styled as one
        self._open: list[list[str]] = [[]]  # a text box puts paragraphs inside a paragraph
        self._unseen = self._size = 0
        self._in_text = self._in_title = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        name = tag.rpartition("}")[2]
        self._unseen += name in _UNSEEN
        self._in_text = name == "t"
        if name == "p":
            self._open.append([])
        elif name == "pStyle":
            self._in_title = any(style in ("Title", "Heading1") for style in attributes.values())
        elif name in _CHARACTERS:
            self._add(_CHARACTERS[name])

    def data(self, text: str) -> None:
        if self._in_text:
            self._add(text)

    def end(self, tag: str) -> None:
        name = tag.rpartition("}")[2]
        self._unseen -= name in _UNSEEN
        self._in_text = False
        if name == "p":
            if paragraph := "".join(self._open.pop()).strip():
                if self._in_title and not self.paragraphs:
                    self.title = paragraph
                self.paragraphs.append(paragraph)
            self._in_title = False

    def close(self) -> None:
        pass

    def _add(self, text: str) -> None:
        if not self._unseen:
            self._open[-1].append(text)
            self._size += len(text)
            if self._size > limits.RECORD_SIZE:
                raise limits.too_large("text")
