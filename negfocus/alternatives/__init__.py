"""What a negation leaves affirmed: several proposers write it, and a judge chooses one or abstains."""

from collections.abc import Sequence

from negfocus.alternatives.features import Evidence
from negfocus.alternatives.judge import Judge, choose, template_judge
from negfocus.alternatives.open_reading import open_reading
from negfocus.alternatives.phrases import verb_lemma
from negfocus.alternatives.proposing import propose
from negfocus.alternatives.wrongs import could_accuse
from negfocus.model.analysis import Analysis
from negfocus.negation import Alternative

__all__ = ["find_alternative", "verb_lemma"]

_UNASSERTED = {
    "question": "a question asserts nothing",
    "conditional": "a condition asserts nothing",
    "imperative": "a command asserts nothing",
    "nonfinite": "an infinitive or a gerund asserts nothing",
}


def find_alternative(analysis: Analysis, others: Sequence[Analysis] = (), judge: Judge | None = None) -> Alternative:
    """`others` are the same sentence's other negations."""
    if analysis.mood in _UNASSERTED:
        return Alternative(None, None, _UNASSERTED[analysis.mood])
    written, refusal = propose(analysis, others)
    proposals = [one for one in written if not could_accuse(one, analysis)]
    judge = judge or template_judge()
    if proposals:
        evidence = Evidence(analysis, refusal)
        proposals = [judge.score(one, evidence.features(one)) for one in proposals if judge.knows(one)]
        proposals.sort(key=lambda one: -(one.right or 0))
    best = choose(proposals, judge.threshold)
    template = open_reading(analysis)
    if best:
        return Alternative(best.text, best.kind, best.reason, best.right, template, tuple(proposals))
    if proposals:
        reason = "no proposal is likely enough to be right"
    else:
        reason = "a wording could assert what is denied" if written else refusal or "the text only denies it"
    return Alternative(None, None, reason, None, template, tuple(proposals))
