"""Results in the forms that other tools take."""

from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

Row = dict[str, Any]  # the columns of `negations`
LABEL_CONFIG = ".config.xml"  # in place of the ending of Label Studio's tasks


@dataclass(frozen=True, slots=True)
class Format:
    """`writer` names a function of `(rows: Iterable[Row], path: Path)`, which is imported when it is needed.

    The rows come newest article first, and within an article in reading order.
    """

    writer: str
    suffixes: tuple[str, ...]
    most_rows: int | None = None
    with_carriers: bool = False  # the rows also have `copies`, `outlets` and `carried_by`
    whole_sentences: bool = False  # filters then choose sentences, since one that lacks a negation is mislabelled
    config: str | None = None  # the ending of a labelling config that is written too

    def beside(self, out: str) -> str:
        """Words for the config, to follow the name of the file in a message."""
        return f" and its labelling config {PurePosixPath(out).with_suffix(self.config).name}" if self.config else ""


FORMATS = {
    "xlsx": Format("negfocus_storage.export.xlsx:write_xlsx", (".xlsx",), most_rows=1_048_575, with_carriers=True),
    "spacy": Format("negfocus_storage.export.docbin:write_docbin", (".spacy",), whole_sentences=True),
    "conll": Format("negfocus_storage.export.conll:write_conll", (".conll", ".txt", ".tsv"), whole_sentences=True),
    "label-studio": Format(
        "negfocus_storage.export.label_studio:write_tasks", (".json",), whole_sentences=True, config=LABEL_CONFIG
    ),
}
