"""HTML as a tree, within limits, and a tree as paragraphs."""

import re
from collections.abc import Iterator
from functools import partial
from html import unescape
from html.entities import html5
from itertools import takewhile

from lxml import etree, html

from negfocus_storage.readers import limits
from negfocus_storage.readers.records import Unreadable

# HTML's, and those that trafilatura turns them into.
_BLOCKS = frozenset(
    "address article aside blockquote caption dd details div dl dt figcaption figure footer h1 h2 h3 h4 h5 h6 header "
    "hr li main nav ol p pre section summary table td th tr ul cell head item list quote row".split()
)
_BREAKS = frozenset({"br", "lb"})
_UNSEEN = ("script", "style", "noscript", "template", "svg", "iframe", "object", "title")
_SHORTEST_PROSE = 40
_SPACE = re.compile(r"[ \t\r\n\f]+")
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")
_ENTITY = re.compile(r"&(?:amp;)*(#?\w{1,30};)")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class _Measure:
    """A parser target that builds nothing, since building a tree past the limits is what takes long."""

    def __init__(self) -> None:
        self._tags = self._depth = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._tags += 1
        self._depth += 1
        if self._depth > limits.NESTING:
            raise limits.too_deep()
        if self._tags > limits.PAGE_TAGS:
            raise Unreadable("limit", f"The page has more than the limit of {limits.PAGE_TAGS:,} tags.")
        if len(attributes) > limits.TAG_ATTRIBUTES:
            raise Unreadable("limit", f"A tag has more than the limit of {limits.TAG_ATTRIBUTES} attributes.")

    def end(self, tag: str) -> None:
        self._depth -= 1

    def close(self) -> None:
        pass


def parse(markup: str) -> html.HtmlElement:
    data = _CONTROL.sub(" ", markup).encode()
    # Without huge_tree, libxml2 drops long texts without a word.
    parser = partial(html.HTMLParser, encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    etree.fromstring(data, parser(target=_Measure()))
    tree = etree.fromstring(data, parser())
    return html.Element("html") if tree is None else tree


def plain_text(fragment: str) -> str:
    """All that a reader would see of a piece of HTML."""
    tree = parse(f"<body>{fragment}")
    etree.strip_elements(tree, *_UNSEEN, with_tail=False)
    return unescaped("\n\n".join(paragraphs(tree)))


def unescaped(text: str) -> str:
    """Without the entities that are left where a publisher has escaped its text twice."""
    return _ENTITY.sub(lambda match: unescape(f"&{match[1]}") if _is_entity(match[1]) else match[0], text)


def _is_entity(name: str) -> bool:
    return name in html5 or (name.startswith("#") and len(name) < 10)


def wrap_loose_prose(tree: etree._Element) -> None:
    """Makes a paragraph of the prose that opens a div among paragraphs, which trafilatura would drop."""
    for parent in {paragraph.getparent() for paragraph in tree.iter("p")}:
        for div in [element for element in (parent, *parent) if element.tag == "div"]:
            if len((div.text or "").strip()) >= _SHORTEST_PROSE:
                paragraph = html.Element("p")
                paragraph.text, div.text = _CONTROL.sub(" ", div.text), None
                paragraph.extend(list(takewhile(lambda child: child.tag not in _BLOCKS, div)))
                div.insert(0, paragraph)


def paragraphs(tree: etree._Element) -> list[str]:
    blocks: list[list[str]] = [[]]
    for piece in _pieces(tree):
        if piece is None:
            blocks.append([])
        else:
            blocks[-1].append(piece)
    return [paragraph for block in blocks for paragraph in _split("".join(block))]


def _pieces(tree: etree._Element) -> Iterator[str | None]:
    """Text in order, with None where a block starts or ends, and a newline only where the page shows one."""
    preformatted = 0
    for event, element in etree.iterwalk(tree, events=("start", "end")):
        if element.tag in _BLOCKS:
            yield None
        if element.tag == "pre":
            preformatted += 1 if event == "start" else -1
        if element.tag in _BREAKS and event == "start":
            yield "\n"
        if text := element.text if event == "start" else element.tail:
            yield text if preformatted else _SPACE.sub(" ", text)


def _split(block: str) -> Iterator[str]:
    for paragraph in _BLANK_LINE.split(block):
        if lines := [line for part in paragraph.split("\n") if (line := _SPACE.sub(" ", part).strip())]:
            yield "\n".join(lines)
