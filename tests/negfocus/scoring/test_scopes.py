import pytest

from negfocus.errors import NegfocusError
from negfocus.scoring.scopes import predict, read_gold, read_predictions, score_scopes
from tests.columns import cd_sco

TEXT = "Mr. Gray , alas , was neither rich nor unkind ."
NEITHER = ("neither nor", "Mr. Gray was rich unkind", "rich")


def counts(scores, measure):
    return [scores[measure][name] for name in ("gold", "system", "tp", "fp", "fn")]


def score(tmp_path, gold, predicted):
    sentences = read_gold(cd_sco(tmp_path / "gold", (TEXT, *gold), ("Yes .",)))
    return score_scopes(
        sentences, read_predictions(cd_sco(tmp_path / "own", (TEXT, *predicted), ("Yes .",)), sentences)
    )


def test_the_papers_predictions_get_the_official_counts(corpora):
    gold = read_gold(str(corpora / "cd-sco/test.txt.gz"))
    scores = score_scopes(gold, read_predictions(str(corpora / "cd-sco/paper-predictions.txt.gz"), gold))
    assert (counts(scores, "scopes_cue_match"), scores["scopes_cue_match"]["f1"]) == ([249, 248, 166, 0, 83], 80.0)
    assert (counts(scores, "scope_tokens"), scores["scope_tokens"]["f1"]) == ([1805, 1720, 1582, 138, 223], 89.76)


def test_punctuation_and_an_abbreviations_stop_do_not_count(tmp_path):
    scores = score(tmp_path, [NEITHER], [("neither nor", "Mr=Mr. Gray , was rich unkind .", "rich")])
    assert counts(scores, "scope_tokens") == [5, 5, 5, 0, 0]
    assert (scores["full_negations"]["f1"], scores["correct_sentences"]) == (100, 100)


def test_a_partly_right_scope_is_only_a_false_negative(tmp_path):
    scores = score(tmp_path, [NEITHER], [("neither nor", "alas was rich unkind", "rich")])
    assert counts(scores, "scopes_cue_match") == [1, 1, 0, 0, 1]
    assert counts(scores, "scope_tokens") == [5, 4, 3, 1, 2]
    assert [scores["scope_tokens"][name] for name in ("precision", "recall", "f1")] == [75, 60, 66.67]
    assert (scores["correct_sentences"], scores["correct_negation_sentences"]) == (50, 0)


def test_half_a_cue_spoils_the_scope_only_where_the_cue_must_match(tmp_path):
    scores = score(tmp_path, [NEITHER], [("nor", *NEITHER[1:])])
    assert counts(scores, "cues") == counts(scores, "scopes_cue_match") == [1, 1, 0, 0, 1]
    assert counts(scores, "scopes_no_cue_match") == counts(scores, "events") == [1, 1, 1, 0, 0]


def test_a_whole_word_is_not_its_stem(tmp_path):
    scores = score(tmp_path, [("un=unkind", "was kind=unkind", "")], [("un=unkind", "was unkind", "")])
    assert counts(scores, "scope_tokens") == [2, 2, 1, 1, 1]


def test_negations_are_paired_by_cue_and_the_rest_are_missed_or_spurious(tmp_path):
    scores = score(tmp_path, [NEITHER, ("un=unkind", "kind=unkind", "")], [("alas", "Gray was", "Gray"), NEITHER])
    for measure in ("cues", "scopes_cue_match", "scopes_no_cue_match", "full_negations"):
        assert counts(scores, measure) == [2, 2, 1, 1, 1]
    assert counts(scores, "scope_tokens") == [6, 7, 5, 2, 1]
    assert counts(scores, "events") == [1, 2, 1, 1, 0]


@pytest.mark.parametrize(("cue", "spurious"), [("neither nor", 1), ("nor", 0)])
def test_a_scope_for_a_cue_that_has_none_is_spurious(tmp_path, cue, spurious):
    scores = score(tmp_path, [("neither nor", "", "")], [(cue, "rich", "")])
    assert (scores["scopes_cue_match"]["fp"], scores["scopes_no_cue_match"]["fp"]) == (spurious, 1)


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (["No .", "Yes sir !"], "line 5: found 'story 1 1 sir' where the gold file has 'story 1 1 madam'"),
        (["No .", "Yes madam"], "line 4: the sentence has 2 words, but 3"),
        (["No ."], "line 2: the file has 1 sentences, but the gold file has 2"),
        (["No .", "Yes madam !", "Oh"], "line 8: the file has 3 sentences"),
    ],
)
def test_predictions_for_other_sentences_are_refused_with_the_line(tmp_path, texts, message):
    gold = read_gold(cd_sco(tmp_path / "gold", ("No .",), ("Yes madam !",)))
    with pytest.raises(NegfocusError, match=f"own, {message}"):
        read_predictions(cd_sco(tmp_path / "own", *((text,) for text in texts)), gold)


def test_a_model_keeps_the_gold_cues_and_gives_an_affix_its_stem(tmp_path, model):
    negations = [("Un=Unwisely", "", ""), ("by no means", "", ""), ("less=carelessly", "", "")]
    gold = read_gold(cd_sco(tmp_path / "gold", ("Unwisely , she by no means drove carelessly .", *negations)))
    prefixed, phrase, suffixed = predict(model.annotator, gold)[0].negations
    assert [one.cue for one in (prefixed, phrase, suffixed)] == [one.cue for one in gold[0].negations]
    assert (prefixed.scope[0], suffixed.scope[7]) == ("wisely", "care")
    assert phrase.scope.keys().isdisjoint({3, 4, 5})
