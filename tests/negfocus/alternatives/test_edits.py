import pytest

from negfocus.alternatives.edits import apply_edits, as_sentence, find_edits
from negfocus.model.context import ContextWord
from negfocus.text.passages import PLACES, passage_of
from negfocus.text.words import split_words


@pytest.mark.parametrize(
    ("sentences", "wanted"),
    [
        (["The plant won't reopen until March."], "The plant will reopen, but not until March."),
        (["“We don’t always win,” Lee said."], "We sometimes win."),
        (["It's no longer a secret."], "It used to be a secret."),
        (["The aim isn't profit.", "", "It's survival."], "The aim is survival."),
        (["She's not been well, he's been ill."], "He's been ill."),
        (["It was not a very old idea."], "It was an old idea."),
        (["It was not an easy task."], "It was a task."),
        (["The critics do not all agree."], "Some of the critics agree."),
        (["iPhones do not always sell."], "iPhones sometimes sell."),
        (["MAYOR WON'T RESIGN UNTIL JUNE"], "MAYOR WILL RESIGN, BUT NOT UNTIL JUNE."),
        (['It is not aid but "a bribe" for votes.'], 'It is "a bribe" for votes.'),
        (["It is not as big as Lee's."], "It is bigger than Lee's."),
    ],
)
def test_the_edits_of_a_wording_write_it_again(sentences, wanted):
    passage = passage_of(*sentences)
    words = [ContextWord(place, word) for place in PLACES for word in split_words(passage.sentences[place])]
    assert apply_edits(passage, words, find_edits(words, wanted)) == wanted


@pytest.mark.parametrize(
    ("cut", "whole"),
    [
        ('"it is a fee,', "It is a fee."),
        ("it is a fee,” ", "It is a fee."),
        ("“It is a fee.”", "It is a fee."),
        (", it rose (by 5%", "It rose by 5%."),
        ("‘it is the banks’ turn", "It is the banks’ turn."),
        ("it rose,, then fell", "It rose, then fell."),
        ("“,”", None),
    ],
)
def test_marks_that_lost_their_other_half_go(cut, whole):
    assert as_sentence(cut) == whole
