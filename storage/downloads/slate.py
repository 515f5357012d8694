"""Slate's articles from the Open American National Corpus, which the packaged labels point into."""

import html
import json
import re
import tarfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from negfocus.corpora import PACKAGED
from negfocus.corpora.lines import read_records
from negfocus.corpora.standoff import Source

LABELS = tuple(PACKAGED / f"slate-{split}.jsonl.xz" for split in ("train", "calibration", "promotion"))
_ARTICLE = re.compile(r"[^/]+/data/slate/\d+/(Article\w+)\.txt")
# Left where the markup was taken out. An ellipsis and a decimal point keep the space before them.
_STRAY_SPACE = re.compile(r" (?=[,;:?!)\]]|\.(?![.\w])|'s\b)|(?<=[(\[]) ")
_LONGEST_TITLE = 12  # words


def read_slate(archive: Path) -> Iterator[dict[str, Any]]:
    """The articles in the repository's archive, each paragraph on one line."""
    with tarfile.open(archive, "r|*") as tar:
        for member in tar:
            if (match := _ARTICLE.fullmatch(member.name)) and member.isfile() and (file := tar.extractfile(member)):
                yield {"id": f"slate-{match[1]}", **_article(file.read().decode(errors="replace"))}


def _article(wrapped: str) -> dict[str, str | None]:
    unwrapped = (" ".join(html.unescape(block).split()) for block in re.split(r"\n\s*\n", wrapped))
    paragraphs = [_STRAY_SPACE.sub("", paragraph) for paragraph in unwrapped if paragraph]
    # Some begin with their text, as in "Dear Readers,".
    titled = len(paragraphs) > 1 and len(paragraphs[0].split()) <= _LONGEST_TITLE and paragraphs[0][-1] not in ".,:;"
    return {"title": paragraphs[0] if titled else None, "text": "\n\n".join(paragraphs[titled:])}


def count_found(articles: str, labels: Iterable[Path] = LABELS) -> tuple[int, int]:
    """How many of the labelled sentences stand in these JSON Lines, and how many there are."""
    keys = defaultdict(list)
    for path in labels:
        for _, text in read_records(str(path)):
            line = json.loads(text)
            keys[line["doc"]].append(line["key"])
    texts = {article["id"]: article["text"] for article in map(json.loads, filter(None, articles.split("\n")))}
    sources = ((Source(texts.get(doc, "")), own) for doc, own in keys.items())
    found = [source.find(key) is not None for source, own in sources for key in own]
    return sum(found), len(found)
