"""The whole analysis, from texts to negations."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from negfocus.alternatives import find_alternative, verb_lemma
from negfocus.analysis import Analysis
from negfocus.display.results import Annotations, Negations
from negfocus.model.files import SHIPPED
from negfocus.model.loading import load_predictor
from negfocus.model.predictor import RoleLabeller
from negfocus.negation import Negation
from negfocus.text.cues import may_negate
from negfocus.text.sentences import split_sentences


class Model:
    """A loaded model. Get one from `negfocus.load`."""

    def __init__(self, folder: Path, device: str, threads: int, labeller: RoleLabeller | None = None) -> None:
        self._predictor, self.version = load_predictor(folder, device, threads)
        self._predictor.labeller = labeller

    def annotate(self, texts: Iterable[str]) -> Annotations:
        """For each text, its negations in order."""
        if isinstance(texts, str):
            raise TypeError("annotate takes a list of texts. For one text, write annotate([text])[0].")
        results, owners, sentences, starts = Annotations(), [], [], []
        for number, text in enumerate(texts):
            if not isinstance(text, str):
                raise TypeError(f"Text {number} is a {type(text).__name__}, not a string.")
            results.append(Negations())
            for span in split_sentences(text):
                if may_negate(sentence := span.of(text)):
                    owners.append(results[-1])
                    sentences.append(sentence)
                    starts.append(span.start)
        for owner, start, analyses in zip(owners, starts, self.analyse(sentences), strict=True):
            owner += describe(analyses, start, self.version)
        return results

    def analyse(self, sentences: Sequence[str]) -> list[list[Analysis]]:
        """The network's part of `annotate`, on single sentences. For the project's own use: it may change."""
        return self._predictor.analyse(sentences)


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
