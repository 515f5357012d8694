"""A trained scope detector and focus network, as a model uses them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

import torch

from negfocus.model.analysis import Analysis
from negfocus.model.confidence import Calibration, Evidence
from negfocus.model.encoding import Encoded
from negfocus.model.files import unpack_weights
from negfocus.model.instance import Instance
from negfocus.model.system import System
from negfocus.paper import DESIGN
from negfocus.paper.batches import Row, likeliest, log_probabilities
from negfocus.paper.networks import as_focus, as_tagged, focus_network, focus_row, scope_detector, scope_row, sides
from negfocus.paper.settings import Design
from negfocus.paper.tagger import Tagger
from negfocus.paper.vectors import look_up
from negfocus.paper.vectors.sources import open_sources
from negfocus.text.passages import NEXT, PREVIOUS
from negfocus.text.words import split_words

SCOPE_WEIGHTS, FOCUS_WEIGHTS = "paper-scope.safetensors", "paper-focus.safetensors"
_CHUNK = 256  # negations whose vectors are in memory at once

_Item = TypeVar("_Item")


class _Revised:
    def __init__(self, analyses: list[list[Analysis]]) -> None:
        self._analyses = analyses

    def read(self, encoded: Encoded) -> list[list[Analysis]]:
        return self._analyses


class PaperSystem:
    """A `System` in which `base` finds the verbs and their roles, and the paper's networks the scope and the focus."""

    def __init__(self, base: System, files: Mapping[str, bytes], calibration: Calibration, device: str) -> None:
        self._base = base
        device = device.removesuffix("-float")
        self.design = Design.model_validate_json(files[DESIGN])
        self._sources = open_sources(files, device)
        self._scope = _loaded(scope_detector(self.design, self._sources.scope.width), files[SCOPE_WEIGHTS], device)
        self._focus = _loaded(focus_network(self.design, self._sources.focus.width), files[FOCUS_WEIGHTS], device)
        self._calibration = calibration

    def scopes(self, instances: Sequence[Instance]) -> list[frozenset[int]]:
        scopes = []
        for chunk in _chunks(instances):
            vectors = look_up(self._sources.scope, (one.words for one in chunk))
            scopes += likeliest(self._scope, [scope_row(one, vectors) for one in chunk])
        return scopes

    def foci(self, instances: Sequence[Instance]) -> list[frozenset[int]]:
        """The CRF's best path, as in the paper. It need not be one whole role."""
        tagged = [found for chunk in _chunks(instances) for found in likeliest(self._focus, self._read(chunk)[1])]
        return list(map(as_focus, tagged, instances))

    def infer(self, encoded: Encoded) -> _Revised:
        """The networks know verbal cues alone, so the others stay as `base` has them."""
        found = list(self._base.infer(encoded).read(encoded))
        verbal = [one for own in found for one in own if one.cue.kind == "verbal"]
        revised = (one for chunk in _chunks(verbal) for one in self._revise(chunk))
        return _Revised([[next(revised) if one.cue.kind == "verbal" else one for one in own] for own in found])

    def _revise(self, analyses: Sequence[Analysis]) -> Iterator[Analysis]:
        instances = list(map(_instance, analyses))
        scopes, rows = self._read(instances)
        options = [
            [as_tagged(frozenset(choice.words), instance) for choice in analysis.foci]
            for analysis, instance in zip(analyses, instances, strict=True)
        ]
        for analysis, scope, scores in zip(
            analyses, scopes, log_probabilities(self._focus, rows, options), strict=True
        ):
            # The dataset promises a scope with the verb and without the cue.
            yield replace(self._ranked(analysis, scores), scope=scope.difference(analysis.cue.words) | {analysis.verb})

    def _read(self, instances: Sequence[Instance]) -> tuple[list[frozenset[int]], list[Row]]:
        """The predicted scopes, and the focus network's rows."""
        sentences = (sentence for one in instances for sentence in (one.words, *sides(one, self.design)))
        vectors = look_up(self._sources.focus, sentences)
        if self._sources.scope is self._sources.focus:
            scopes = likeliest(self._scope, [scope_row(one, vectors) for one in instances])
        else:
            scopes = self.scopes(instances)
        return scopes, [focus_row(*pair, self.design, vectors) for pair in zip(instances, scopes, strict=True)]

    def _ranked(self, analysis: Analysis, scores: Sequence[float]) -> Analysis:
        """The same candidates, the verb and the whole roles, in the order of the CRF's probabilities."""
        order = sorted(range(len(scores)), key=lambda place: -scores[place])
        given = analysis.evidence or Evidence((), (1.0,) * len(scores), 1.0)
        evidence = Evidence(tuple(scores[i] for i in order), tuple(given.spans[i] for i in order), given.verb)
        confidences = zip(order, self._calibration.confidences(evidence), strict=True)
        foci = tuple(replace(analysis.foci[i], confidence=round(confidence, 4)) for i, confidence in confidences)
        return replace(analysis, foci=foci, evidence=evidence)


def _instance(analysis: Analysis) -> Instance:
    neighbours = (analysis.passage.sentences[place] for place in (PREVIOUS, NEXT))
    previous, following = (tuple(word.span.of(text) for word in split_words(text)) for text in neighbours)
    words = tuple(word.span.of(analysis.sentence) for word in analysis.words)
    return Instance(words, tuple(analysis.cue.words), analysis.verb, analysis.roles, previous, following)


def _loaded(tagger: Tagger, weights: bytes, device: str) -> Tagger:
    tagger.load_state_dict({name: torch.from_numpy(value) for name, value in unpack_weights(weights).items()})
    return tagger.to(device).eval()


def _chunks(items: Sequence[_Item]) -> Iterator[Sequence[_Item]]:
    return (items[start : start + _CHUNK] for start in range(0, len(items), _CHUNK))
