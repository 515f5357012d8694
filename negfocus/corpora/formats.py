"""A labelled file's reader, by the name of its format."""

from collections.abc import Iterator, Sequence
from typing import Literal

from negfocus.corpora.cdsco import read_cdsco
from negfocus.corpora.examples import Example
from negfocus.corpora.labels import read_labels
from negfocus.corpora.pbfoc import read_pbfoc
from negfocus.corpora.propbank import read_propbank

Format = Literal["labels", "propbank", "cd-sco", "pb-foc"]


def read_corpus(format: Format, path: str, articles: Sequence[str] = ()) -> Iterator[Example]:
    readers = {"propbank": read_propbank, "cd-sco": read_cdsco, "pb-foc": read_pbfoc}
    return read_labels(path, articles) if format == "labels" else readers[format](path)
