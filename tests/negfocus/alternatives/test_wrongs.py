import re
from pathlib import Path

import pytest

from negfocus.alternatives.wrongs import could_accuse
from negfocus.negation import Proposal
from tests.negfocus.alternatives.bracketed import analysis

DENIALS = (Path(__file__).parent / "denied_wrongs.txt").read_text().splitlines()[1:]


def test_no_denied_wrong_is_asserted(model):
    found = [negation for negations in model.annotate(DENIALS) for negation in negations]
    assert len(DENIALS) == 100 and len(found) >= 95
    assert [(one.sentence, one.affirmative) for one in found if one.affirmative] == []


@pytest.mark.parametrize("kind", ["contrast", "restricted", "scalar", "temporal", "open"])
@pytest.mark.parametrize("label", ["MNR", "LOC", "TMP"])
@pytest.mark.parametrize("modifier", ["with a spoon", "in Leeds", "on Monday", "quietly", "in the way she said"])
def test_a_deed_that_no_list_knows_is_not_affirmed(kind, label, modifier):
    denial = analysis(f"[A0 He] did not [V zonk] [A1 the boy] [{label}* {modifier}].")
    for text in ("He zonked the boy.", f"He zonked the boy, but not {modifier}.", "He used to zonk the boy."):
        assert could_accuse(Proposal(text, kind, ("tagger",), ""), denial)


@pytest.mark.parametrize(
    ("sentence", "text", "source"),
    [
        ("[A0 He] no longer [V* beats] [A1 his wife].", "He used to beat his wife.", "ended"),
        ("[A0 He] did not [V take] [A1* many bribes].", "He took few bribes.", "scalar"),
        ("[A0 She] did not [V say] [A1* why he lied/VBD].", "He lied.", "known"),
        ("[A0 He] did not [V do] [A1* it].", "He stabbed her.", "clause"),
    ],
)
def test_a_named_wrong_is_withheld_even_where_it_is_taken_for_granted(sentence, text, source):
    assert could_accuse(Proposal(text, "contrast", (source,), ""), analysis(sentence))


@pytest.mark.parametrize(
    ("sentence", "text"),
    [
        ("[A0 He] never [V bid/VBD] [MNR* impulsively].", "He bid, but never impulsively."),
        ("[A1 It] [V was] not [A2* an accident] but murder.", "It was murder."),
        ("[A0 It] did not [V pay] [A1 them] [TMP* on time].", "It paid them, but not on time."),
    ],
)
def test_what_accuses_nobody_anew_is_let_through(sentence, text):
    kind, source = ("restricted", "tagger") if re.search(", but", text) else ("contrast", "swap")
    assert not could_accuse(Proposal(text, kind, (source,), ""), analysis(sentence))
