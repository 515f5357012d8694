"""What the judge sees of a proposal: who wrote it, what the network believes, and how it was cut from the text."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import pairwise

import numpy as np

from negfocus.alternatives.edits import DELETE, SPELLED_OUT
from negfocus.alternatives.lifting import SAYING
from negfocus.alternatives.phrases import FINITE, plain_form, verb_forms, verb_lemma
from negfocus.alternatives.proposing import is_one_short_clause
from negfocus.alternatives.verbs import AUXILIARIES, MODALS, tags_of
from negfocus.model.analysis import Analysis
from negfocus.model.context import ContextWord, context_words
from negfocus.negation import Proposal
from negfocus.text.passages import OWN
from negfocus.text.words import split_words

Features = dict[str, float]
NETWORK = "network:"  # opens the names of those features that are too flattering on text that the network was taught
_SPARSE = 0.5  # the value of a feature that is there or not; they are many and rare, so this reins them in
_MARKS = re.compile(r"[,:;(\"“]|--|—")
_SIGNS = {
    name: re.compile(rf"\b(?:{pattern})\b")
    for name, pattern in {
        "polarity": r"any\w*|ever|either|at all|yet|even|whatsoever|necessarily|nor|neither",
        "negation": r"(?<!but )not|(?<!but )never|no|nothing|nobody|none",
        "hedge": "probably|perhaps|maybe|may|might|(?:apparent|reported|alleged|like)ly|seems?|appears?|think|believe",
        "condition": "if|unless|whether|would|could|when",
        "wish": r"hop\w+|wish\w*|suppos\w+|imagin\w+|assum\w+|pretend\w*|fear\w*|should|want\w*",
        "report": SAYING,
        "link": "but(?! not| only| never)|and|or|because|so|while|although",
        "doubled": r"(\w+) \1",
    }.items()
}


class Evidence:
    """One negation, made ready to be compared with each of its proposals."""

    def __init__(self, analysis: Analysis, refusal: str | None) -> None:
        self._analysis, self._refusal, rewrite = analysis, refusal, analysis.rewrite
        own = [ContextWord(OWN, word) for word in analysis.words]
        self._words = context_words(analysis.passage, analysis.words, rewrite.config) if rewrite else own
        self._start = next(i for i, (place, _) in enumerate(self._words) if place == OWN)
        self._verb_forms, self._lemma = verb_forms(analysis), verb_lemma(analysis)
        self._forms = [plain_form(word) for _, word in self._words]
        self._matcher = SequenceMatcher(None, [], [self._normal(form) for form in self._forms], autojunk=False)
        self._classes = [_word_class(form) for form in self._forms]
        self._classes[self._start : self._start + len(own)] = analysis.tags
        self._inserted: Counter[str] = Counter()  # how often the tagger expects each word to be inserted
        if rewrite:
            for i, j in np.argwhere((rewrite.insertions > 0) & (rewrite.insertion_probabilities > 0.02)):
                phrase = rewrite.config.insertions[rewrite.insertions[i, j]].split()
                self._inserted.update(dict.fromkeys(phrase, float(rewrite.insertion_probabilities[i, j])))

    def features(self, proposal: Proposal) -> Features:
        said = [plain_form(word) for word in split_words(proposal.text.rstrip('."”'))]
        self._matcher.set_seq1([self._normal(form) for form in said])
        blocks = self._matcher.get_matching_blocks()
        origins = {a + k: b + k for a, b, size in blocks for k in range(size)}
        family = proposal.sources[0].partition("-")[0]
        group = family if family in ("tagger", "clause", "swap") else "template"
        found = {f"source:{source}": 1.0 for source in proposal.sources}
        if is_one_short_clause(self._analysis):
            found |= {"plain": 1.0, f"plain:{group}": 1.0, f"plain:{family}": 1.0}
        found |= {f"{family}:{sign}": _SPARSE for sign in self._setting(proposal)}
        found |= {name: _SPARSE for sign in self._cuts(said, origins, proposal) for name in (sign, f"{group}:{sign}")}
        for name, value in self._beliefs(proposal, said, set(origins.values())):
            found[f"{NETWORK}{name}"] = found[f"{NETWORK}{group}:{name}"] = value
        return found

    def _normal(self, form: str) -> str:
        return self._lemma if form in self._verb_forms else SPELLED_OUT.get(form, form)

    def _setting(self, proposal: Proposal) -> Iterator[str]:
        analysis = self._analysis
        modal = next((f for f in self._forms[self._start :][: analysis.verb][-3:] if f in MODALS), None)
        yield from (f"kind:{proposal.kind}", f"verb:{self._lemma}", f"modal:{modal}", f"focus:{analysis.focus.label}")
        yield f"cue:{self._forms[self._start + analysis.cue.words.start]}"
        yield f"reason:{proposal.reason[:40]}"

    def _cuts(self, said: list[str], origins: dict[int, int], proposal: Proposal) -> Iterator[str]:
        analysis, kept = self._analysis, sorted(origins.values())
        own = {i - self._start for i in kept if self._words[i].place == OWN}
        forms = self._forms[self._start : self._start + len(analysis.words)]
        classes = [self._classes[origins[i]] if i in origins else form for i, form in enumerate(said)]
        new = [form for i, form in enumerate(said) if i not in origins]
        yield from (f"refusal:{self._refusal}", f"length:{int(2 * math.log2(len(said) + 1))}")
        yield from (f"{proposal.kind}:new:{word}" for word in (*new, " ".join(new)))
        yield from (f"first:{said[0]}", f"opens:{' '.join(classes[:2])}", f"ends:{classes[-1]}", f"last:{said[-1]}")
        yield f"sources:{proposal.sources}"
        yield f"agreed:{len({source.partition('-')[0] for source in proposal.sources})}"
        yield f"finite:{min(sum(_word_class(form) in ('auxiliary', 'finite') for form in said), 3)}"
        yield f"cuts:{min(sum(b - a > 1 for a, b in pairwise(kept)), 5)}"
        yield f"places:{sorted({self._words[i].place for i in kept})}"
        yield f"{proposal.kind}:affirms:{analysis.verb in own}"
        for i, (left, right) in enumerate(pairwise(classes)):
            if origins.get(i + 1, -1) - origins.get(i, -3) != 1:
                yield f"seam:{left} {right}"
        if kept:
            before, after = kept[0] - 1, kept[-1] + 1
            opens = before < 0 or self._words[before].place != self._words[kept[0]].place
            yield f"before:{'' if opens else self._classes[before]}"
            yield f"after:{self._classes[after] if after < len(self._words) else ''}"
            yield f"goes on:{' '.join(self._forms[after : after + 2])}"
            if (place := self._words[kept[-1]].place) != OWN:
                neighbour = (word.form.lower() for other, word in self._words if other == place)
                yield f"neighbour:{place}:{next(filter(str.isalnum, neighbour), '')}"
                yield f"echoes:{min(len({form for form in said if len(form) > 3} & set(forms)), 3)}"
            yield f"quoted:{bool(analysis.passage.quoted[self._words[kept[-1]].place])}:{bool(own)}"
        for label, span in analysis.roles if analysis.verb in own else ():
            share = sum(i in own or analysis.words[i].is_punctuation for i in span) / len(span)
            if share < 1:
                yield f"{'cut' if share else 'lost'}:{label}:{'early' if span.start < analysis.verb else 'late'}"
        texts = {
            "says": " ".join(said),
            "drops": " ".join(forms[i] for i in sorted(analysis.scope - own)),
            "follows": " ".join(forms[: min(own, default=0)][-8:]),
        }
        yield from (f"mark:{mark}" for mark in _MARKS.findall(proposal.text))
        yield from (f"beside:{mark}" for mark in _MARKS.findall(analysis.sentence))
        yield from (f"{how}:{name}" for how, text in texts.items() for name in _SIGNS if _SIGNS[name].search(text))

    def _beliefs(self, proposal: Proposal, said: list[str], kept: set[int]) -> Iterator[tuple[str, float]]:
        analysis, rewrite = self._analysis, self._analysis.rewrite
        yield "words", math.log(len(analysis.words) / 20)
        yield "length", math.log((len(said) + 1) / 10)
        yield "depth", math.log(1 + sum(tag in FINITE for tag in analysis.tags[: max(analysis.verb - 3, 0)]))
        yield "focus", 2 * analysis.focus.confidence - 1
        if not rewrite or not analysis.instead:
            return
        kinds = dict(zip(rewrite.config.kinds, rewrite.kinds.tolist(), strict=True))
        yield "any", _odds(1 - kinds["none"])
        yield "kind", _odds(kinds[proposal.kind]) if proposal.kind in kinds else 0.0
        if proposal.kind == "contrast":
            mention = analysis.instead.mention
            pointed = [
                i in kept
                for i, (p, w) in enumerate(self._words)
                if p == mention.place and mention.span.contains(w.span)
            ]
            yield "instead", _odds(analysis.instead.probability)
            yield f"instead:{mention.place}", 2 * analysis.instead.probability - 1
            yield "pointed", 2 * sum(pointed) / max(len(pointed), 1) - 1
        deleted = rewrite.actions[:, rewrite.config.actions.index(DELETE)].astype(float)
        wrong = np.where([i in kept for i in range(len(deleted))], deleted, 1 - deleted)
        yield "doubt", math.log(0.05 + wrong.sum()) / 2
        yield "worst", 2 * float(wrong.max()) - 1
        yield "unsure", math.log(0.05 + np.minimum(deleted, 1 - deleted).sum()) / 2
        new = set(said) - {self._forms[i] for i in kept} - self._verb_forms
        yield "unexpected", 1 - min((min(self._inserted[word], 1) for word in new), default=1)
        yield "missing", max((min(odds, 1) for word, odds in self._inserted.items() if word not in said), default=0)


def _odds(probability: float) -> float:
    """Log odds, scaled to about the size of the other features."""
    return math.log((probability + 0.01) / (1.01 - probability)) / 2


def _word_class(form: str) -> str:
    """A rough part of speech, for words that the network has not tagged."""
    if not form[0].isalnum() and form not in AUXILIARIES:
        return "PUNCT"
    return "auxiliary" if form in AUXILIARIES else "finite" if tags_of(form) & {"VBD", "VBZ"} else "word"
