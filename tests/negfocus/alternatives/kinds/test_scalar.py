import pytest

from tests.negfocus.alternatives.bracketed import alternative


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("[A0 The airline] did not [V refund] [A1* all passengers].", "The airline refunded some passengers."),
        ("[A0 The airline] did not [V* refund] [A1 all the fares].", "The airline refunded some of the fares."),
        ("[A0 The trains] do not [TMP* always] [V run] [TMP on Sundays].", "The trains sometimes run on Sundays."),
        ("[A1 The repair] will not [V cost] [A2* more than $500].", "The repair will cost at most $500."),
        ("[A0 The mine] did not [V create] [A1* many jobs].", "The mine created few jobs."),
        ("[A0 We] didn't [V sell] [A1* a lot of it].", "We sold little of it."),
        ("[A0 We] don't [V have] [A1* enough nurses].", "We have too few nurses."),
        ("There [V is] not [A1* enough water].", "There is too little water."),
        ("[A0 The town] has not [EXT* fully] [V recovered].", "The town has only partly recovered."),
        ("[A1 Buses] [V are] not [A2* as safe/JJ as trains].", "Buses are less safe than trains."),
        ("[A0* Many tenants] didn't [V vote].", "Some tenants voted."),
        ("[A0* Some tenants] didn't [V vote].", "Other tenants voted."),
    ],
)
def test_a_weaker_word_takes_the_place_of_the_denied_one(sentence, expected):
    assert alternative(sentence) == ("scalar", expected)


@pytest.mark.parametrize(
    "sentence",
    [
        "[A0 The airline] must not [V refund] [A1* all passengers].",
        "[A0 I] don't [V think] [A1* all banks are sound/JJ].",
        "[A1 That] [V was] not [A2* all].",
        "[A1 It] [V is] not [A2* so much a tax as a fee].",
        "[A0 The town] did not [V get] [A1* much-needed/JJ aid].",
        "[A0 Many tenants] didn't [V sign] [A1* the lease].",
    ],
)
def test_a_scale_that_the_negation_does_not_reach_is_left_alone(sentence):
    assert alternative(sentence)[0] != "scalar"
