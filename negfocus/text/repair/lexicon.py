"""Whether a string is an English word."""

import gzip
import re
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

# Made of two words, and not in the lexicon, which holds only nouns, verbs, adjectives, adverbs and pronouns.
_COMPOUNDS = re.compile(r"cannot|(?:no|some|any|every)(?:body|thing|where)|\w+(?:self|selves|ever)|with(?:in|out)")


def is_word(lowered: str) -> bool:
    return lowered in _words() or _COMPOUNDS.fullmatch(lowered) is not None


@cache
def _words() -> frozenset[str]:
    """Straight from lemminflect's tables. Its own look-up takes four times the memory, and imports spaCy if it can."""
    folder = Path(str(distribution("lemminflect").locate_file("lemminflect/resources")))
    tables = gzip.decompress((folder / "lemma_lu.csv.gz").read_bytes()), (folder / "lemma_overrides.csv").read_bytes()
    return frozenset(re.findall(r"^\w+(?=,)", b"\n".join(tables).decode(), re.MULTILINE))
