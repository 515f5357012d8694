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
    found = " ".join(found.split())
    weights: Counter[HtmlElement] = Counter()
    for container, prose in _prose(tree):
        if prose[:_SHORTEST] in found:
            weights[container] += len(prose)
    if not weights:
        return False
    [(main, _)] = weights.most_common(1)
    parts = _parts(main)
    if all(prose[:_SHORTEST] in found for part in parts if part is not main for _, prose in _prose(part)):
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
        prose = " ".join((element.text_content() if paragraph else element.text or "").split())
        linked = sum(len(link.text_content()) for link in element.iter("a")) if paragraph else 0
        if len(prose) >= max(_SHORTEST, 2 * linked):
            yield element.getparent() if paragraph else element, prose


def _parts(main: HtmlElement) -> list[HtmlElement]:
    """The containers like `main`, at its depth under a near ancestor, in the page's order."""
    path = [main]
    for ancestor in main.iterancestors():
        if len(path) == _LEVELS or ancestor.tag in ("article", "main", "body"):
            break
        path.append(ancestor)
    if (parent := path[-1].getparent()) is None:
        return [main]
    level = [parent]
    for model in reversed(path):
        level = [child for element in level for child in element if child is model or _is_like(child, model)]
    return [part for part in level if part is main or (_kinds(part) & _kinds(main) and any(_prose(part)))]


def _is_like(element: HtmlElement, model: HtmlElement) -> bool:
    """A headline marks another article, and a heading that is a link marks a teaser for one."""
    if element.tag != model.tag or element.xpath("(.//h2|.//h3|.//h4)[.//a[not(starts-with(@href, '#'))]]"):
        return False
    if element.find(".//h1") is not None and (model.find(".//h1") is not None or element.tag == "article"):
        return False
    own = " ".join(_kinds(element) - _kinds(model)) + f" {element.get('id', '')}"
    return not _NOT_BODY.search(own) and element.get("hidden") is None


def _kinds(element: HtmlElement) -> set[str]:
    """Its classes, or else what its id is but for a number. Containers with neither are of one kind."""
    names = f"{element.get('class', '')} {element.get('itemprop', '')}".split() or [element.get("id", "")]
    return {name.rstrip("0123456789-_") for name in names}
