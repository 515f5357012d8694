"""The Python interface: a model that is loaded by its name, whichever system its folder holds."""

import os
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any

from negfocus.annotator import Annotator, Cues, Parser
from negfocus.errors import require
from negfocus.lookup import find_model, model_folder, registry_url
from negfocus.model.encoding import Encoded
from negfocus.model.files import read_model
from negfocus.model.loading import load_predictor
from negfocus.model.system import Predictions, RoleLabeller, System
from negfocus.paper import DESIGN
from negfocus.results import Annotations, Negation, Negations
from negfocus.texts import read_texts


class Model:
    """A loaded model. Get one from `negfocus.load`.

    It pickles as its place and version, and a process that unpickles it loads it once.
    """

    def __init__(
        self,
        location: Path | str | None,
        device: str,
        threads: int,
        labeller: RoleLabeller | None = None,
        version: str | None = None,
    ) -> None:
        with model_folder(None if location is None else str(location), version) as folder:
            manifest, files = read_model(folder)
            parser = Parser(folder, version)
        system: System = load_predictor(manifest, files, device, threads, labeller)
        if DESIGN in files:
            require("train", f"The model in {location}, which holds the paper's networks,")
            from negfocus.paper.system import PaperSystem

            system = PaperSystem(system, files, manifest.calibration, device)
        self.annotator = Annotator(parser, system)
        self.version = parser.version
        self._arguments = (location, device, threads, labeller, self.version)

    def annotate(self, texts: Iterable[Any], *, column: str | None = None, cues: Cues = "all") -> Annotations:
        """For each text, its negations in order. `cues="verbal"` keeps to *not*, *never* and their like.

        `texts` is a list, a Series, or a table such as a DataFrame or a Hugging Face batch, whose `column` is read
        (by default `text`). A text may be a list of tokens, which are joined by spaces. A null has no negations.
        """
        strings, index = read_texts(texts, column)
        found = self.annotator.annotate(strings, cues)
        return Annotations((Negations(map(Negation.of, negations)) for negations in found), index)

    def infer(self, arrays: Encoded) -> Predictions:
        """The stage that an inference worker runs."""
        return self.annotator.system.infer(arrays)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, self._arguments

    def __repr__(self) -> str:
        return f"<negfocus model {self.version}>"


@lru_cache(maxsize=2)
def _unpickle(*arguments: Any) -> Model:
    return Model(*arguments)


def load(
    path: str | os.PathLike[str] | None = None, *, registry: str | None = None, device: str = "cpu", threads: int = 1
) -> Model:
    """Load what `--model` takes: a version in the registry, `shipped`, a folder or a URL.

    The default is `$NEGFOCUS_MODEL`, or else the registry's current version, which at first is the one that ships.
    `device` is `cpu` (8-bit ONNX Runtime on `threads` threads), `cuda` or `cuda:N` (torch in half precision), or
    `cpu-float` (plain torch, the reference for the other two).
    """
    name = path if path is None or isinstance(path, str) else str(Path(path).expanduser().absolute())
    return Model(find_model(name, registry_url(registry)), device, threads)
