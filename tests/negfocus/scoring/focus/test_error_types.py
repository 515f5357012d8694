import pytest

from negfocus.scoring.focus.error_types import error_types
from negfocus.scoring.focus.gold import read_gold
from tests.columns import pb_foc

PLAIN = "[A0 !Ann] did [AM-NEG not] [V sell] [A1 boats] ."


def types(tmp_path, instance, predicted, scope=""):
    [case] = read_gold(pb_foc(tmp_path / "gold", instance), "pb-foc").cases
    said, inside = (frozenset(map(case.instance.words.index, words.split())) for words in (predicted, scope))
    return error_types(case, said, inside)


@pytest.mark.parametrize(
    ("target", "predicted", "expected"),
    [
        (PLAIN, "boats", ""),
        (PLAIN, "", ""),
        ("[A0 !Ann] [AM-MOD wo] [AM-NEG n't] [V sell] [A1 boats]", "boats", "complex_verb"),
        ("[A0 !Ann] has [AM-NEG not] [V sold] [A1 boats]", "boats", "complex_verb"),
        ("[A1 !Ann] [V is] [AM-NEG not] [A2 tall]", "tall", ""),
        ("[A1 !Boats] were [AM-NEG not] [V sold] [AM-TMP today]", "today", "complex_verb complex_sentence"),
        ("[A0 !men] [R-A0 who] did [AM-NEG not] [V sell] [A1 boats]", "boats", "complex_sentence"),
        ("Joe said that " + PLAIN, "boats", "complex_sentence"),
        ("[A0 !Ann] did [AM-NEG not] [V say] [A1 whether Joe left]", "not", "complex_sentence"),
        ("Did [A0 !Ann] [AM-NEG not] [V sell] [A1 boats] ?", "boats", "complex_sentence"),
        ("[A0 Ann] did [AM-NEG not] [V sell] [A1 !old !boats] [AM-TMP today]", "boats today", "role_adjacency"),
        ("[A0 Ann] did [AM-NEG not] [V sell] [A1 !old !boats] [AM-TMP today]", "today", ""),
        ("[A0 !She] did [AM-NEG not] [V sell] [A1 boats]", "boats", "lack_of_specificity"),
        ("[A0 !Ann] did [AM-NEG not] [V sell] [A1 any boats]", "any boats", "negative_polarity_item"),
        ("[A0 Ann] did [AM-NEG not] [V sell] [A1 !any !boats]", "Ann", ""),
        ("[A0 !Ann] did [AM-NEG not] `` [V sell] [A1 boats] ''", "boats", "quotation"),
        ("[A0 !Ann] did [AM-NEG not] [V give] up [A1 boats]", "boats", "particle_pp_infinitive"),
        ("[A0 !Ann] did [AM-NEG not] [V want] [A1 to sail]", "not", "particle_pp_infinitive"),
        ("[A0 !Ann] did [AM-NEG not] [V sail] [AM-TMP in May]", "not", ""),
    ],
)
def test_an_error_has_the_types_of_its_sentence(tmp_path, target, predicted, expected):
    assert types(tmp_path, target, predicted) == expected.split()


@pytest.mark.parametrize(
    ("previous", "scope", "distracted"),
    [
        ("Boats are dear .", "", True),
        ("Ann likes boats .", "", False),
        ("Rain fell .", "sell boats", True),
        ("Rain fell .", "Ann did sell boats", False),
    ],
)
def test_a_distractor_favours_the_prediction_and_not_the_gold_focus(tmp_path, previous, scope, distracted):
    assert types(tmp_path, (previous, PLAIN, "Night came ."), "boats", scope) == ["distractor"] * distracted
