"""`nlp.add_pipe("negfocus")`. spaCy imports this module whenever it makes a pipeline, so the rest is loaded late."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, cast

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from negfocus.negation import COLUMNS

if TYPE_CHECKING:
    from negfocus.annotator import Cues
    from negfocus.api import Model

_GROUPS = ("cue", "verb", "scope", "focus", "roles")

Doc.set_extension("negations", default=None, force=True)


class Component:
    """It reads `doc.text` alone, so it can stand anywhere in any pipeline."""

    def __init__(self, model: "Model", cues: "Cues") -> None:
        self.model, self.cues = model, cues

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            found = self.model.annotate([doc.text for doc in batch], cues=self.cues)
            for doc, negations in zip(batch, found, strict=True):
                yield mark(doc, [negation.to_row() for negation in negations])


def make_component(nlp: Language, name: str, model: str | None, device: str, cues: str) -> Component:
    from negfocus.api import load

    return Component(load(model, device=device), cast("Cues", cues))


Language.factory(
    "negfocus",
    default_config={"model": None, "device": "cpu", "cues": "all"},
    assigns=["doc.spans", "doc._.negations"],
    func=make_component,
)


def mark(doc: Doc, rows: Sequence[Mapping[str, Any]], start: int = 0) -> Doc:
    """Sets the rows and their spans on a `Doc` that holds the text from `start` on.

    The rows stay plain values, which spaCy can store and send to other processes.
    """
    doc._.negations = [{name: row[name] for name in COLUMNS} for row in rows]
    groups: dict[str, list[Any]] = {group: [] for group in _GROUPS}
    for number, row in enumerate(rows):
        shift = row["sentence_start"] - start
        for group, label, first, last in _spans(row):
            span = doc.char_span(shift + first, shift + last, label, alignment_mode="expand", span_id=str(number))
            groups[group].append(span)
    for group, spans in groups.items():
        doc.spans[f"negation_{group}"] = spans
    return doc


def _spans(row: Mapping[str, Any]) -> Iterator[tuple[str, str, int, int]]:
    yield "cue", row["cue_kind"], row["cue_start"], row["cue_end"]
    yield "verb", "V", row["verb_start"], row["verb_end"]
    yield from (("scope", "SCOPE", span["start"], span["end"]) for span in row["scope"])
    yield from (("focus", row["focus_role"], span["start"], span["end"]) for span in row["focus"])
    yield from (("roles", role["label"], role["start"], role["end"]) for role in row["roles"])
