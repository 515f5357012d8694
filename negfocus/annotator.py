"""The stages in order: parse, infer, interpret. Only the second needs the network, and it sees nothing but arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from negfocus.alternatives import find_alternative
from negfocus.alternatives.judge import Judge
from negfocus.errors import NegfocusError
from negfocus.model.analysis import Analysis
from negfocus.model.encoding import Encoded
from negfocus.model.files import TOKENIZER, Manifest, read_model
from negfocus.model.loading import load_predictor, tokenizer_of
from negfocus.model.system import Predictions, System
from negfocus.negation import CUE_KINDS, CueKind, Negation
from negfocus.rows import Setting, to_negation
from negfocus.text.cues import VERBAL, may_negate
from negfocus.text.language import without_foreign
from negfocus.text.passages import Article, Passage
from negfocus.text.repair import repair

Cues = Literal["all", "verbal"]
_KINDS: dict[str, tuple[CueKind, ...]] = {"all": CUE_KINDS, "verbal": VERBAL}


class Parsed:
    """Of each text, only the passages with a possible cue. Not a dataclass, which Prefect would walk through."""

    def __init__(self, arrays: Encoded, settings: list[list[Setting]], sentence_counts: list[int]) -> None:
        self.arrays = arrays
        self.settings = settings  # for each text, those of its passages
        self.sentence_counts = sentence_counts


class Parser:
    """The stages on either side of inference. They need a model's tokenizer, shape and judge, but not its weights."""

    def __init__(self, folder: Path, version: str | None = None) -> None:
        manifest = Manifest.read(folder)
        self.version = version or manifest.version
        self.config = manifest.config
        self._tokenizer = tokenizer_of({TOKENIZER: (folder / TOKENIZER).read_bytes()})
        self._judge = Judge.read(folder)

    def parse(self, texts: Iterable[str], cues: Cues = "all") -> Parsed:
        kinds = self._kinds(cues)
        passages, settings, counts = [], [], []
        for text in texts:
            repaired = repair(text)
            article = Article(repaired.text)
            places = [
                place
                for place, sentence in enumerate(article.sentences)
                if may_negate(sentence, kinds) and may_negate(without_foreign(sentence), kinds)
            ]
            passages += [article.passage(place) for place in places]
            settings.append([Setting.of(article, place, repaired) for place in places])
            counts.append(len(article.sentences))
        return Parsed(self.encode(passages, cues), settings, counts)

    def encode(self, passages: Sequence[Passage], cues: Cues = "all") -> Encoded:
        return Encoded(passages, self._kinds(cues), self._tokenizer, self.config)

    def interpret(self, parsed: Parsed, predictions: Predictions) -> list[list[Negation]]:
        """Each text's negations, in order."""
        analyses = iter(predictions.read(parsed.arrays))
        return [[one for setting in own for one in self.describe(next(analyses), setting)] for own in parsed.settings]

    def describe(self, analyses: Sequence[Analysis], setting: Setting | None = None) -> list[Negation]:
        """One sentence's analyses as negations, each with its affirmative alternative."""
        alternatives = (find_alternative(one, [o for o in analyses if o is not one], self._judge) for one in analyses)
        pairs = zip(analyses, alternatives, strict=True)
        return [to_negation(*pair, setting or Setting(), self.version) for pair in pairs]

    def _kinds(self, cues: Cues) -> list[CueKind]:
        if cues not in _KINDS:
            raise NegfocusError(f"There is no set of cues called {cues!r}. Choose {' or '.join(_KINDS)}.")
        return [kind for kind in _KINDS[cues] if kind in self.config.cue_kinds]


@dataclass(frozen=True, slots=True)
class Annotator:
    """All the stages in one process."""

    parser: Parser
    system: System = field(repr=False)

    def annotate(self, texts: Iterable[str], cues: Cues = "all") -> list[list[Negation]]:
        parsed = self.parser.parse(texts, cues)
        return self.parser.interpret(parsed, self.system.infer(parsed.arrays))

    def analyse(self, passages: Sequence[Passage], cues: Cues = "all") -> list[list[Analysis]]:
        """What the network says of passages that are already cut."""
        encoded = self.parser.encode(passages, cues)
        return list(self.system.infer(encoded).read(encoded))


def load_annotator(folder: Path, device: str = "cpu") -> Annotator:
    """A folder's network, whatever other system the folder holds."""
    return Annotator(Parser(folder), load_predictor(*read_model(folder), device, 1))
