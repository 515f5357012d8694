"""The measures of the *SEM 2012 shared task on CD-SCO (Morante and Blanco, 2012), as its scorer 2.2 has them."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from negfocus.corpora.cdsco import TAG, WORD, Marked, Marks, Sentence, read_sentences
from negfocus.corpora.instances import instances_of
from negfocus.errors import NegfocusError
from negfocus.scoring.aligned import check_aligned
from negfocus.scoring.rates import f1, percent

if TYPE_CHECKING:
    from negfocus.annotator import Annotator

_MEASURES = ("cues", "scopes_cue_match", "scopes_no_cue_match", "scope_tokens", "events", "full_negations")
_ABSENT = Marked({}, {}, {})


def read_gold(path: str) -> list[Sentence]:
    if not (sentences := list(read_sentences(path))):
        raise NegfocusError(f"{path} is empty. Give a file in the *SEM 2012 format.")
    return sentences


def read_predictions(path: str, gold: Sequence[Sentence]) -> list[Sentence]:
    def tokens(sentence: Sentence) -> list[str]:
        return [" ".join(row[: WORD + 1]) for row in sentence.rows]

    sentences = list(read_sentences(path))
    check_aligned(path, [(one.line, tokens(one)) for one in sentences], [tokens(one) for one in gold])
    return sentences


def predict(model: "Annotator", gold: Sequence[Sentence]) -> list[Sentence]:
    """The gold cues, with the model's scopes and no events."""
    scopes = iter(model.system.scopes([instance for one in gold for instance, _, _ in instances_of(one.example())]))
    predicted = []
    for sentence in gold:
        words = [row[WORD] for row in sentence.rows]
        negations = [Marked(one.cue, _marks(words, one.cue, next(scopes)), {}) for one in sentence.negations]
        predicted.append(replace(sentence, negations=negations))
    return predicted


def _marks(words: Sequence[str], cue: Marks, scope: frozenset[int]) -> Marks:
    """A cue is never in its own scope, and an affix's stem always is: *able* of *unable*, *care* of *careless*."""
    marks = {i: words[i] for i in scope - cue.keys()}
    for i, affix in cue.items():
        before, *after = re.split(re.escape(affix), words[i], maxsplit=1, flags=re.IGNORECASE)
        if after and (stem := before or after[0]):
            marks[i] = stem
    return marks


def score_scopes(gold: Sequence[Sentence], predicted: Sequence[Sentence]) -> dict[str, Any]:
    counts: dict[str, Counter[str]] = {name: Counter() for name in _MEASURES}
    wholly_right = []
    for sentence, answer in zip(gold, predicted, strict=True):
        true, said = ([_scored(one, sentence) for one in side.negations] for side in (sentence, answer))
        pairs = list(_pairs(true, said, lambda negation: negation.cue))
        for one, other in pairs:
            same_cue = one.cue == other.cue
            _count(counts["cues"], one.cue, other.cue)
            _count(counts["scopes_no_cue_match"], one.scope, other.scope)
            _count(counts["scopes_cue_match"], one.scope, other.scope, judged=same_cue or _ABSENT in (one, other))
            _count(counts["full_negations"], one.cue and one, other.cue and other)
            inside, given = one.scope.items(), other.scope.items()
            counts["scope_tokens"].update(
                gold=len(inside),
                system=len(given),
                tp=len(inside & given),
                fp=len(given - inside),
                fn=len(inside - given),
            )
        for one, other in _pairs(true, said, lambda negation: negation.event):
            _count(counts["events"], one.event, other.event)
        wholly_right.append(all(one == other for one, other in pairs))
    negated = [right for right, sentence in zip(wholly_right, gold, strict=True) if sentence.negations]
    return {
        **{name: _rates(own) for name, own in counts.items()},
        "sentences": len(gold),
        "negation_sentences": len(negated),
        "correct_sentences": round(percent(sum(wholly_right), len(gold)), 2),
        "correct_negation_sentences": round(percent(sum(negated), len(negated)), 2),
    }


def _scored(negation: Marked, gold: Sentence) -> Marked:
    """Without the words that the gold tags call punctuation, and with *Mr.* as *Mr*."""
    scope = {
        i: re.sub(r"^(\w+)\..*", r"\1", part, flags=re.ASCII)
        for i, part in negation.scope.items()
        if re.search(r"\w", tag := gold.rows[i][TAG]) and tag not in ("-LRB-", "-RRB-")
    }
    return replace(negation, scope=scope)


def _pairs(
    true: Sequence[Marked], said: Sequence[Marked], by: Callable[[Marked], Marks]
) -> Iterator[tuple[Marked, Marked]]:
    """Each gold negation with the first free prediction that shares a word with it, then the predictions left over."""
    free = list(said)
    for one in true:
        place = next((i for i, other in enumerate(free) if by(one).keys() & by(other).keys()), None)
        yield one, _ABSENT if place is None else free.pop(place)
    yield from ((_ABSENT, other) for other in free)


def _count(counts: Counter[str], true: object, said: object, judged: bool = True) -> None:
    """What is partly right is a false negative only. What is not `judged`, for its wrong cue, can only be missed."""
    counts.update(gold=int(bool(true)), system=int(bool(said)))
    if true:
        counts["tp" if judged and true == said else "fn"] += 1
    elif said and judged:
        counts["fp"] += 1


def _rates(counts: Counter[str]) -> dict[str, float]:
    """The official F1 is of the rounded precision and recall. Its B measures count every wrong prediction."""
    precision, recall, precision_b = (
        round(percent(counts["tp"], whole), 2)
        for whole in (counts["tp"] + counts["fp"], counts["tp"] + counts["fn"], counts["system"])
    )
    return {
        **{name: counts[name] for name in ("gold", "system", "tp", "fp", "fn")},
        "precision": precision,
        "recall": recall,
        "f1": round(f1(precision, recall), 2),
        "precision_b": precision_b,
        "f1_b": round(f1(precision_b, recall), 2),
    }
