"""Fits the judge of alternatives to verdicts on a finished network's own proposals."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from statistics import fmean

import torch
from torch import Tensor

from negfocus.alternatives.features import NETWORK, Evidence, Features
from negfocus.alternatives.judge import JUDGE, Judge, choose
from negfocus.alternatives.proposing import gist, propose
from negfocus.alternatives.wrongs import could_accuse
from negfocus.annotator import Annotator, load_annotator
from negfocus.corpora.examples import Example, Verdict
from negfocus.model.analysis import Analysis
from negfocus.model.files import add_file
from negfocus.negation import Proposal
from negfocus.scoring.negations import analyse_examples
from negfocus.training.recipe import Corpus

FEWEST_VERDICTS = 1000  # on text that the network was not taught, for a new judge
_PRECISION = 0.93  # sought on held-out verdicts, which leaves a margin over 90% on other text
_THRESHOLDS = [round(0.01 * i, 2) for i in range(80, 91)]  # above these, the verdicts are too noisy to tell
# Two networks agree on right wordings more than on wrong ones, so a wording that nobody judged cannot be passed over.
_UNJUDGED = 0.4
_FOLDS, _RAREST, _PENALTY, _OWN_COPIES = 5, 3, 4.0, 6
_TAUGHT = "taught:"

Analysed = Iterable[tuple[Example, list[Analysis]]]
Weights = dict[str, tuple[float, float]]


@dataclass(frozen=True, slots=True)
class Case:
    """One proposal, and the verdicts on it."""

    negation: tuple[str, int]
    proposal: Proposal
    features: Features
    right: float  # these two are shares of the verdicts
    informative: float
    weight: float = 1.0  # in calibration, where 0 keeps it out


def fit_judge(
    folder: Path, corpora: Mapping[str, tuple[Corpus, Sequence[Example]]], own: Sequence[Example], current: Judge | None
) -> Judge | None:
    """Write a judge into a model's folder. With too few verdicts, that is `current` as `own` corrects it."""
    model, cases = load_annotator(folder), list[Case]()
    real = [examples for corpus, examples in corpora.values() if not (corpus.taught or corpus.synthetic)]
    if sum(len(example.verdicts) for examples in real for example in examples) >= FEWEST_VERDICTS:
        for corpus, examples in corpora.values():
            weight = 0 if corpus.taught or corpus.synthetic else corpus.weight
            cases += find_cases(_judged(model, examples), taught=corpus.taught, weight=weight)
    corrections = list(find_cases(_judged(model, own), taught=True, weight=0)) * _OWN_COPIES
    if sum(case.weight > 0 and case.right != _UNJUDGED for case in cases) >= FEWEST_VERDICTS / 2:
        judge = new_judge(cases + corrections)
    elif current:
        judge = replace(current, weights=_fit(corrections, current.weights)) if corrections else current
    else:
        return None
    add_file(folder, JUDGE, judge.to_json())
    return judge


def fit_template_judge(folder: Path, corpora: Mapping[str, tuple[Corpus, Sequence[Example]]]) -> Judge:
    """The judge for models that have no context head, from one that has, with that head's word left out."""
    model, cases = load_annotator(folder), list[Case]()
    for corpus, examples in corpora.values():
        analysed = _judged(model, examples)
        bare = ((one, [replace(a, speaker=None, instead=None, rewrite=None) for a in own]) for one, own in analysed)
        cases += find_cases(bare, taught=False, weight=0 if corpus.synthetic else corpus.weight)
    return new_judge(cases)


def _judged(model: Annotator, examples: Sequence[Example]) -> Analysed:
    return analyse_examples(model, [one for one in examples if one.verdicts or any(f.alternative for f in one.frames)])


def find_cases(analysed: Analysed, *, taught: bool, weight: float) -> Iterator[Case]:
    """A labelled alternative counts as a verdict that it is useful."""
    for example, analyses in analysed:
        labels = (Verdict(f.verb, f.alternative.text, True, True) for f in example.frames if f.alternative)
        verdicts = defaultdict(list)
        for one in (*labels, *example.verdicts):
            verdicts[one.verb, gist(one.text)].append(one)
        for analysis in (one for one in analyses if one.mood == "assert"):
            proposals, refusal = propose(analysis, [other for other in analyses if other is not analysis])
            verb, evidence = analysis.words[analysis.verb].span, Evidence(analysis, refusal)
            for proposal in proposals:
                heard, withheld = verdicts.get((verb, gist(proposal.text))), could_accuse(proposal, analysis)
                if heard or not (taught or withheld):
                    features = evidence.features(proposal)
                    if taught:  # copies of the features that flatter, which take up the flattery and are then dropped
                        features |= {_TAUGHT + k: v for k, v in features.items() if k.startswith((NETWORK, "source:"))}
                    outcome = _outcome(heard) if heard else (_UNJUDGED, 0.0)
                    yield Case((example.text, verb.start), proposal, features, *outcome, 0 if withheld else weight)


def _outcome(verdicts: Sequence[Verdict]) -> tuple[float, float]:
    return fmean(one.right for one in verdicts), fmean(one.informative for one in verdicts)


def new_judge(cases: Sequence[Case]) -> Judge:
    """Its probabilities and its threshold are set on verdicts that the weights had not seen, by cross-validation."""
    held_out = cross_validate(cases)
    best = [max(own, key=lambda case: case.proposal.right or 0) for own in _by_negation(held_out)]
    slope, shift = _platt(best)
    weights = {
        name: (round(slope * right + shift * (not name), 4), other) for name, (right, other) in _fit(cases).items()
    }
    rescale = Judge({"": (shift, 0), "odds": (slope, 0)}, 0)
    calibrated = [
        replace(case, proposal=replace(case.proposal, right=rescale.score(case.proposal, {"odds": odds}).right))
        for case, odds in zip(held_out, _odds(held_out).tolist(), strict=True)
    ]
    return Judge(weights, next((t for t in _THRESHOLDS if _precision(calibrated, t) >= _PRECISION), _THRESHOLDS[-1]))


def cross_validate(cases: Sequence[Case]) -> list[Case]:
    """The cases that count in calibration, each scored by a judge that did not see its sentence."""
    folds = [zlib.crc32(case.negation[0].encode(errors="replace")) % _FOLDS for case in cases]
    judges = [Judge(_fit([c for c, f in zip(cases, folds, strict=True) if f != fold]), 0) for fold in range(_FOLDS)]
    return [
        replace(case, proposal=judges[fold].score(case.proposal, case.features))
        for case, fold in zip(cases, folds, strict=True)
        if case.weight
    ]


def _by_negation(cases: Sequence[Case]) -> list[list[Case]]:
    return [list(own) for _, own in groupby(cases, lambda case: case.negation)]


def _precision(cases: Sequence[Case], threshold: float) -> float:
    given = []
    for own in _by_negation(cases):
        chosen = choose([case.proposal for case in own], threshold)
        given += [case for case in own if case.proposal is chosen]
    return sum(case.weight * case.right for case in given) / (sum(case.weight for case in given) or 1)


def _odds(cases: Sequence[Case]) -> Tensor:
    return torch.tensor([case.proposal.right for case in cases]).logit(eps=1e-4)


def _platt(cases: Sequence[Case]) -> tuple[float, float]:
    inputs = torch.stack([_odds(cases), torch.ones(len(cases))], dim=1)
    right, weight = (torch.tensor([[getattr(case, name)] for case in cases]) for name in ("right", "weight"))
    slope, shift = _regress(inputs, right, weight, torch.tensor([[1.0], [0.0]]))[:, 0].tolist()
    return slope, shift


def _fit(cases: Sequence[Case], start: Mapping[str, Sequence[float]] | None = None) -> Weights:
    """The weights are drawn towards `start`. Only a right proposal says what is informative."""
    start = start or {}
    counts = Counter(name for case in cases for name in case.features)
    names = sorted({"", *start, *(name for name, count in counts.items() if count >= _RAREST)})
    column = {name: i for i, name in enumerate(names)}
    cells = [
        (i, column[k], v) for i, case in enumerate(cases) for k, v in {"": 1.0, **case.features}.items() if k in column
    ]
    rows, columns, values = zip(*cells, strict=True)
    inputs = torch.sparse_coo_tensor(
        torch.tensor([rows, columns]), list(values), (len(cases), len(names)), check_invariants=True
    )
    targets = torch.tensor([(case.right, case.informative) for case in cases])
    weight = torch.tensor([(1.0, case.right * (case.right != _UNJUDGED)) for case in cases])
    fitted = _regress(inputs.coalesce(), targets, weight, torch.tensor([start.get(name, (0.0, 0.0)) for name in names]))
    pairs = zip(names, fitted.tolist(), strict=True)
    return {name: (round(a, 4), round(b, 4)) for name, (a, b) in pairs if not name.startswith(_TAUGHT)}


def _regress(inputs: Tensor, targets: Tensor, weight: Tensor, start: Tensor) -> Tensor:
    """Logistic regression: (cases, features) and (cases, outputs) give (features, outputs)."""
    weights = start.clone().requires_grad_()
    optimiser = torch.optim.LBFGS([weights], max_iter=150, history_size=10, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        errors = torch.nn.functional.binary_cross_entropy_with_logits(
            inputs @ weights, targets, weight, reduction="sum"
        )
        total = errors + _PENALTY * (weights - start).square().sum()
        torch.autograd.backward(total)
        return total

    optimiser.step(loss)
    return weights.detach()
