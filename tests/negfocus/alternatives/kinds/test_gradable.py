import pytest

from tests.negfocus.alternatives.bracketed import alternative


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("[A1 The water] [V is] not [A2* hot/JJ].", "The water is at most warm."),
        ("[A1 It] [V was]n't [A2* a good/JJ year].", "It was at best a mediocre year."),
        ("[A1 The signal] [V is] not [A2* very strong/JJ].", "The signal is at most moderately strong."),
        ("[A1 The beam] [V was] not [A2* strong/JJ enough].", "The beam was insufficiently strong."),
        ("[A1 Cost] [V is] not [A2* the only/JJ problem].", "Cost is just one problem."),
    ],
)
def test_a_denied_degree_gives_a_bound_and_not_the_opposite(sentence, expected):
    assert alternative(sentence) == ("scalar", expected)
