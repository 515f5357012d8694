import pytest

from tests.negfocus.alternatives.bracketed import alternative, refusal


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("[A0 She] doesn't [V fly] [MNR* safely].", "She flies, but not safely."),
        ("[A0 They] didn't [V build] [A1 it] [MNR* properly].", "They built it, but not properly."),
        ("[A0 They] didn't [V re-run] [A1 it] [MNR* properly].", "They re-ran it, but not properly."),
        ("[A0 They] didn't [V blorp] [A1 it] [MNR* properly].", "They blorped it, but not properly."),
        ("[A0 She] has not [V quit] [MNR* publicly].", "She has quit, but not publicly."),
        ("[A0 They]'ve not [V built] [A1 it] [MNR* properly].", "They have built it, but not properly."),
        ("[A1 It]'s not [V built] [MNR* properly].", "It is built, but not properly."),
        ("[A1 It]'s not been [V built] [MNR* properly].", "It has been built, but not properly."),
        ("[A0 She]'d not [V eaten] [MNR* properly].", "She had eaten, but not properly."),
        ("[A1 It] wouldn't have been [V built] [MNR* properly].", "It would have been built, but not properly."),
        ("Nor did [A0 she] [V accept] [A1* all offers].", "She accepted some offers."),
        ("Never has [A1 it] been [V built] [MNR* properly].", "It has been built, but never properly."),
        ("[A1 THE MILL] WON'T [V CLOSE] [TMP* UNTIL JUNE]", "THE MILL WILL CLOSE, BUT NOT UNTIL JUNE."),
    ],
)
def test_the_verb_keeps_its_tense_and_agreement(sentence, expected):
    assert alternative(sentence)[1] == expected


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        ("[A0 She] chose/VBD not to [V pay] [MNR* promptly].", "do not form a clause"),
        ("[A0 She] did not [V paid] [MNR* promptly].", "do not form a clause"),
        ("[A0 Banks] not [V paying] [MNR* promptly] are fined/VBN.", "no tense"),
        ("[A1 It] ain't [V working] [MNR* properly].", "tense"),
    ],
)
def test_words_that_are_no_finite_verb_group_are_refused(sentence, reason):
    assert reason in refusal(sentence)
