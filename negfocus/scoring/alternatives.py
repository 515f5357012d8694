"""Alternatives against AFIN's human-written interpretations (Hossain et al., 2022), by its authors' measures."""

import re
import warnings
from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import TYPE_CHECKING, Any

from nltk.tokenize.treebank import TreebankWordDetokenizer
from nltk.translate.bleu_score import sentence_bleu
from nltk.translate.chrf_score import sentence_chrf
from nltk.translate.meteor_score import single_meteor_score
from pydantic import BaseModel, Field

from negfocus.corpora.lines import at_line, read_lines, read_records
from negfocus.errors import NegfocusError
from negfocus.negation import Negation

if TYPE_CHECKING:
    from negfocus.annotator import Annotator

MEASURES = ("bleu2", "chrf", "meteor")
_BEFORE_NOT = {"wo": "will", "ca": "can", "sha": "shall"}


class _Instance(BaseModel):
    """A line of AFIN. Its sentence is cut into Penn Treebank tokens, and its interpretation is not."""

    sentence: str = Field(min_length=1)
    verb: str
    cue: str = Field(alias="neg_cue", min_length=1)
    reference: str = Field(alias="affirmative interpretation", pattern=r"\S")

    @property
    def text(self) -> str:
        return _detokenise(self.sentence.split())

    @property
    def without_cue(self) -> str:
        """The sentence less the cue that is nearest to the verb."""
        tokens = re.sub(r"\b([Cc]an)(not)\b", r"\1 \2", self.sentence).split()
        cues = [i for i, token in enumerate(tokens) if token.lower() == self.cue.lower()]
        verbs = [i for i, token in enumerate(tokens) if token == self.verb] or [0]
        if cues:
            place = min(cues, key=lambda cue: min(abs(cue - verb) for verb in verbs))
            if tokens.pop(place).lower() == "n't" and place:
                tokens[place - 1] = _BEFORE_NOT.get(tokens[place - 1].lower(), tokens[place - 1])
        return _detokenise(tokens)


class _NoSynonyms:
    """Stands for WordNet in METEOR, which then matches by spelling and by stem and needs no data."""

    def synsets(self, word: str) -> list[Any]:
        return []


def score_alternatives(gold: str, model: "Annotator | None", predictions: str | None = None) -> dict[str, Any]:
    """Score the model's alternatives, or a file of them with a line for each instance and a blank line for null.

    Scores are sentence averages from 0 to 100. Under `all`, a null alternative scores 0; under `covered`, the
    alternatives and both baselines are scored on just the instances with an alternative (None if there are none).
    """
    instances = _read_instances(gold)
    kinds: Counter[str] = Counter()
    if predictions is not None:
        ours = _read_predictions(predictions, gold, len(instances))
    elif model is not None:
        found = map(_matching, instances, model.annotate(instance.text for instance in instances))
        ours = []
        for negation in found:
            kinds[(negation.affirmative_kind or "null") if negation else "not found"] += 1
            ours.append((negation.affirmative or "") if negation else "")
    else:
        raise TypeError("score_alternatives needs a model or a file of predictions.")
    systems = {
        "alternatives": ours,
        "sentence": [instance.text for instance in instances],
        "cue_deleted": [instance.without_cue for instance in instances],
    }
    references = [instance.reference for instance in instances]
    scores = {name: list(map(_measure, references, texts)) for name, texts in systems.items()}
    covered = [i for i, text in enumerate(ours) if text]
    return {
        "instances": len(instances),
        "with_alternative": len(covered),
        "coverage": round(100 * len(covered) / len(instances), 1),
        "kinds": dict(kinds.most_common()),
        "all": {name: _average(rows) for name, rows in scores.items()},
        "covered": {name: _average([rows[i] for i in covered]) for name, rows in scores.items()} if covered else None,
    }


def _read_instances(path: str) -> list[_Instance]:
    instances = []
    for number, line in read_records(path):
        with at_line(path, number):
            instances.append(_Instance.model_validate_json(line))
    if not instances:
        raise NegfocusError(f"{path} is empty. Give a file in AFIN's format, with one JSON object a line.")
    return instances


def _read_predictions(path: str, gold: str, expected: int) -> list[str]:
    lines = [line.strip() for _, line in read_lines(path)]
    if len(lines) < expected or any(lines[expected:]):
        raise NegfocusError(
            f"{path} has {len(lines)} lines, but {gold} has {expected} instances. "
            "Write one alternative a line, in the same order, and a blank line where there is none."
        )
    return lines[:expected]


def _matching(instance: _Instance, negations: Sequence[Negation]) -> Negation | None:
    """The negation of the instance's own verb: a sentence may hold others."""
    return next((negation for negation in negations if negation.verb.lower() == instance.verb.lower()), None)


def _detokenise(tokens: list[str]) -> str:
    return str(TreebankWordDetokenizer().detokenize(tokens, convert_parentheses=True))


def _measure(reference: str, text: str) -> tuple[float, float, float]:
    """As AFIN's scorer calls them: on words cut at white space, and BLEU without smoothing."""
    if not text:
        return 0.0, 0.0, 0.0
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # NLTK warns of each BLEU of 0
        bleu = sentence_bleu([reference.split()], text.split(), weights=(0.5, 0.5))
    meteor = single_meteor_score(reference.split(), text.split(), wordnet=_NoSynonyms())
    return bleu, sentence_chrf(reference, text), meteor


def _average(rows: Sequence[tuple[float, float, float]]) -> dict[str, float]:
    return {name: round(100 * fmean(column), 1) for name, column in zip(MEASURES, zip(*rows, strict=True), strict=True)}
