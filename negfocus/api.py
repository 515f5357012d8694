"""The Python interface: a model that is loaded from a folder, whichever system that holds."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from negfocus.annotator import Annotator, Cues, Parser
from negfocus.errors import require
from negfocus.model.encoding import Encoded
from negfocus.model.files import SHIPPED, read_model
from negfocus.model.loading import load_predictor
from negfocus.model.system import Predictions, RoleLabeller, System
from negfocus.paper import DESIGN
from negfocus.results import Annotations, Negation, Negations


class Model:
    """A loaded model. Get one from `negfocus.load`."""

    def __init__(
        self, folder: Path, device: str, threads: int, labeller: RoleLabeller | None = None, version: str | None = None
    ) -> None:
        manifest, files = read_model(folder)
        system: System = load_predictor(manifest, files, device, threads, labeller)
        if DESIGN in files:
            require("train", f"The model in {folder}, which holds the paper's networks,")
            from negfocus.paper.system import PaperSystem

            system = PaperSystem(system, files, manifest.calibration, device)
        self.annotator = Annotator(Parser(folder, version), system)
        self.version = self.annotator.parser.version

    def annotate(self, texts: Iterable[str], *, cues: Cues = "all") -> Annotations:
        """For each text, its negations in order. `cues="verbal"` keeps to *not*, *never* and their like."""
        found = self.annotator.annotate(_checked(texts), cues)
        return Annotations(Negations(map(Negation.of, negations)) for negations in found)

    def infer(self, arrays: Encoded) -> Predictions:
        """The stage that an inference worker runs."""
        return self.annotator.system.infer(arrays)


def _checked(texts: Iterable[str]) -> list[str]:
    if isinstance(texts, str):
        raise TypeError("annotate takes a list of texts. For one text, write annotate([text])[0].")
    if isinstance(texts, Mapping) or hasattr(texts, "columns"):
        raise TypeError("annotate takes texts, not a table of them. Give it one column, as in annotate(table['text']).")
    texts = list(texts)
    for number, text in enumerate(texts):
        if not isinstance(text, str):
            raise TypeError(f"Text {number} is a {type(text).__name__}, not a string.")
    return texts


def load(path: str | os.PathLike[str] | None = None, *, device: str = "cpu", threads: int = 1) -> Model:
    """Load the model in a folder: by default `$NEGFOCUS_MODEL`, or else the one that ships.

    `device` is `cpu` (8-bit ONNX Runtime on `threads` threads), `cuda` or `cuda:N` (torch in half precision), or
    `cpu-float` (plain torch, the reference for the other two).
    """
    return Model(Path(path or os.environ.get("NEGFOCUS_MODEL") or SHIPPED).expanduser(), device, threads)
