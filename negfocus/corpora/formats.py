"""A labelled file's reader, by the name of its format."""

from collections.abc import Iterator, Sequence
from typing import Literal

from negfocus.corpora.cdsco import read_cdsco
from negfocus.corpora.corrections import read_corrections
from negfocus.corpora.examples import Example
from negfocus.corpora.label_studio import is_label_studio, read_label_studio
from negfocus.corpora.labels import read_labels
from negfocus.corpora.pbfoc import read_pbfoc
from negfocus.corpora.propbank import read_propbank

Format = Literal["labels", "propbank", "cd-sco", "pb-foc"]


def read_corpus(format: Format, path: str, articles: Sequence[str] = ()) -> Iterator[Example]:
    if format != "labels":
        return {"propbank": read_propbank, "cd-sco": read_cdsco, "pb-foc": read_pbfoc}[format](path)
    if articles:
        return read_labels(path, articles)
    return read_label_studio(path) if is_label_studio(path) else read_corrections(path)
