"""The whole analysis, from texts to negations."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from negfocus.alternatives import find_alternative, verb_lemma
from negfocus.analysis import Analysis
from negfocus.display.results import Annotations, Negations
from negfocus.instance import Instance
from negfocus.model.encoding import Encoded
from negfocus.model.files import PAPER, SHIPPED, read_model
from negfocus.model.given import given_foci, given_scopes
from negfocus.model.loading import load_predictor
from negfocus.model.predictor import RoleLabeller
from negfocus.negation import Negation
from negfocus.text.cues import may_negate
from negfocus.text.neighbours import Neighbours, neighbours_of
from negfocus.text.sentences import split_sentences

if TYPE_CHECKING:
    from negfocus.paper.system import PaperSystem


class Model:
    """A loaded model. Get one from `negfocus.load`."""

    def __init__(self, folder: Path, device: str, threads: int, labeller: RoleLabeller | None = None) -> None:
        manifest, files = read_model(folder)
        self.version = manifest.version
        self._predictor = load_predictor(manifest, files, device, threads)
        self._predictor.labeller = labeller
        self._paper: PaperSystem | None = None
        if PAPER in files:
            from negfocus.paper import system  # imports torch

            self._paper = system.PaperSystem(files, manifest.calibration, device)

    def annotate(self, texts: Iterable[str]) -> Annotations:
        """For each text, its negations in order."""
        if isinstance(texts, str):
            raise TypeError("annotate takes a list of texts. For one text, write annotate([text])[0].")
        results, owners, sentences, starts, neighbours = Annotations(), [], [], [], []
        reads_context = self._paper and self._paper.design.reads_context
        for number, text in enumerate(texts):
            if not isinstance(text, str):
                raise TypeError(f"Text {number} is a {type(text).__name__}, not a string.")
            results.append(Negations())
            spans = split_sentences(text)
            for place, span in enumerate(spans):
                if may_negate(sentence := span.of(text)):
                    owners.append(results[-1])
                    sentences.append(sentence)
                    starts.append(span.start)
                    if reads_context:
                        neighbours.append(neighbours_of(text, spans, place))
        for owner, start, analyses in zip(owners, starts, self.analyse(sentences, neighbours), strict=True):
            owner += describe(analyses, start, self.version)
        return results

    def analyse(self, sentences: Sequence[str], neighbours: Sequence[Neighbours] = ()) -> list[list[Analysis]]:
        """The network's part of `annotate`. This and the rest are for the project's own use: they may change.

        Only the paper's context variants read `neighbours`.
        """
        return list(self.infer(Encoded(sentences, self._predictor.speller), neighbours))

    def infer(self, encoded: Encoded, neighbours: Sequence[Neighbours] = ()) -> Iterable[list[Analysis]]:
        """The part of `analyse` that needs the device. The result can be sent to another worker to read."""
        found = self._predictor.predict(encoded)
        if not self._paper:
            return found
        return self._paper.revise(list(found), neighbours or [("", "")] * len(encoded.sentences))

    def scopes(self, instances: Sequence[Instance]) -> list[frozenset[int]]:
        """Given the words and the cue, the words in scope. An affixed cue's word is in it if its stem is."""
        return self._paper.scopes(instances) if self._paper else given_scopes(self._predictor, instances)

    def foci(self, instances: Sequence[Instance]) -> list[frozenset[int]]:
        """Given the verb and its roles too, the focus's words: the verb alone for the verb, and perhaps none."""
        return self._paper.foci(instances) if self._paper else given_foci(self._predictor, instances)


def describe(analyses: Sequence[Analysis], start: int, version: str) -> list[Negation]:
    """One sentence's analyses as negations, each with its affirmative alternative."""
    return [
        Negation._from(
            one, start, verb_lemma(one), find_alternative(one, [a for a in analyses if a is not one]), version
        )
        for one in analyses
    ]


def load(path: str | os.PathLike[str] | None = None, *, device: str = "cpu", threads: int = 1) -> Model:
    """Load the model in a folder: by default `$NEGFOCUS_MODEL`, or else the one that ships.

    `device` is `cpu` (8-bit ONNX Runtime on `threads` threads), `cuda` or `cuda:N` (torch in half precision), or
    `cpu-float` (plain torch, the reference for the other two).
    """
    return Model(Path(path or os.environ.get("NEGFOCUS_MODEL") or SHIPPED).expanduser(), device, threads)
