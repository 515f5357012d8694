"""An article's body that advertisements or the layout have cut into several containers of one kind."""

import re
from collections import Counter
from collections.abc import Iterator

from lxml.html import HtmlElement

_LEVELS = 3  # how far up two containers' common parent may be
_SHORTEST = 25
_NOT_BODY = re.compile(
    r"comment|related|promo|teaser|newsletter|subscri|sidebar|footer|advert|sponsor|author|\bbio\b|\bads?\b|hidden",
    re.IGNORECASE,
)


def join_containers(tree: HtmlElement, found: str) -> bool:
    """Moves the rest of the body into the container that the text `found` came from. False if there is no rest."""
    found = _spaced(found)
    weights: Counter[HtmlElement] = Counter()
    for container, prose in _prose(tree):
        if prose[:_SHORTEST] in found:
            weights[container] += len(prose)
    if not weights:
        return False
    [(main, _)] = weights.most_common(1)
    parts = _parts(main)
    if all(_spaced(part.text_content()) in found for part in parts if part is not main):
        return False
    children = []
    for part in parts:
        loose = part.makeelement("p")
        loose.text, part.text = part.text, None
        children += [loose, *part]
    main.extend(children)
    return True


def _prose(root: HtmlElement) -> Iterator[tuple[HtmlElement, str]]:
    """Each run of prose that is not mostly links, with its container."""
    for element in root.iter("p", "div", "section"):
        paragraph = element.tag == "p"
        prose = _spaced(element.text_content() if paragraph else element.text or "")
        linked = sum(len(link.text_content()) for link in element.iter("a")) if paragraph else 0
        if len(prose) >= max(_SHORTEST, 2 * linked):
            yield element.getparent() if paragraph else element, prose


def _parts(main: HtmlElement) -> list[HtmlElement]:
    """The containers like `main` under a near ancestor, in the page's order."""
    line = [main, *main.iterancestors()]
    depth = next((at for at, each in enumerate(line) if at == _LEVELS or each.tag in ("main", "body")), 0)
    kinds, own = _kinds(main), {kind for each in line for kind in _kinds(each)}

    def under(element: HtmlElement, level: int) -> Iterator[HtmlElement]:
        if element is main or (element not in line and _is_like(element, main, kinds, level == depth)):
            yield element
        elif level <= _LEVELS:
            for child in element:
                if child in line or not _stands_apart(child, own):
                    yield from under(child, level + 1)

    return list(under(line[depth], 0))


def _is_like(element: HtmlElement, main: HtmlElement, kinds: set[str], at_its_depth: bool) -> bool:
    """At another depth, only the very same classes will do."""
    if element.tag != main.tag or not ((element.text or "").strip() or element.find("p") is not None):
        return False
    return bool(_kinds(element) & kinds) if at_its_depth else _kinds(element) == kinds != {""}


def _stands_apart(element: HtmlElement, own: set[str]) -> bool:
    """A headline marks another article, and a heading that is a link marks a teaser for one."""
    if element.tag in ("aside", "footer", "nav") or element.get("hidden") is not None:
        return True
    if _NOT_BODY.search(" ".join([*_kinds(element) - own, element.get("id", "")])):
        return True
    return bool(element.xpath("self::article//h1 | (.//h2|.//h3|.//h4)[.//a[not(starts-with(@href, '#'))]]"))


def _spaced(text: str) -> str:
    return " ".join(text.split())


def _kinds(element: HtmlElement) -> set[str]:
    """Its classes, or else what its id is but for a number. Containers with neither are of one kind."""
    names = f"{element.get('class', '')} {element.get('itemprop', '')}".split() or [element.get("id", "")]
    return {name.rstrip("0123456789-_") for name in names}
