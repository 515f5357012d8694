from dataclasses import replace

from negfocus.scoring.differences import Difference, differences
from tests.handmade import BANK, BRIDGE, GROCER


def test_rows_are_paired_by_their_place_and_differ_by_what_a_model_decides():
    bank, grocer = replace(BANK, sentence_start=100), replace(GROCER, sentence_start=200)
    same, other = replace(BRIDGE, focus_confidence=0.1), replace(bank, speaker="Lee", focus=(bank.roles[0].span,))
    assert list(differences([BRIDGE, bank], [same, other, grocer])) == [
        Difference(bank, other, ("focus", "speaker")),
        Difference(None, grocer, ()),
    ]
    assert list(differences([bank, grocer], [other], ["mood"])) == [Difference(grocer, None, ())]
