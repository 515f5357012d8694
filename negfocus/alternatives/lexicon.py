"""The word lists that `build_data` makes. Each is read on first use."""

import gzip
from functools import cache
from importlib.resources import files


def read_rows(name: str) -> list[list[str]]:
    data = (files(__package__) / "data" / name).read_bytes()
    text = (gzip.decompress(data) if name.endswith(".gz") else data).decode()
    return [line.split("\t") for line in text.splitlines() if not line.startswith("#")]


@cache
def antonyms() -> dict[str, str]:
    """For an adjective or participle, the word that denying it implies."""
    return dict(read_rows("antonyms.tsv"))


@cache
def people() -> frozenset[str]:
    """Nouns, singular and plural, that usually name a person."""
    return frozenset(noun for (noun,) in read_rows("people.txt"))
