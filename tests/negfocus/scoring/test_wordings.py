from dataclasses import replace

from negfocus.corpora.examples import Frame, Wording
from negfocus.negation import Proposal
from negfocus.scoring.wordings import WordingScorer
from negfocus.spans import Span
from tests.handmade import BRIDGE


def test_near_wordings_match_and_restatements_do_not_count():
    scorer = WordingScorer()
    for labelled, given, informative in [
        ("The bridge will reopen only in May.", "The bridge will reopen in May.", 0.9),
        ("The bridge will reopen only in May.", "Repairs go on.", 0.9),
        (None, "The bridge has yet to reopen.", 0.1),
    ]:
        wording = labelled and Wording(labelled, "restricted")
        label = Frame(Span(0, 1), alternative=wording, alternative_odds=float(bool(wording)))
        proposal = Proposal(given, "temporal", ("tagger",), "", right=0.9, informative=informative)
        scorer.expect(label)
        scorer.add(label, replace(BRIDGE, affirmative=given, proposals=(proposal,)))
    assert scorer.scores() == {"alternative_f1": 50.0}
