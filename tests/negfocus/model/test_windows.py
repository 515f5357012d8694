from hypothesis import given
from hypothesis import strategies as st

from negfocus.model.inputs import by_length
from negfocus.model.windows import windows
from negfocus.text.cues import find_cues
from negfocus.text.words import split_words

runs = st.tuples(st.sampled_from(["not ", "no longer ", "a ", "zq9xv7k "]), st.integers(1, 90))


@given(st.lists(runs, max_size=8))
def test_each_cue_is_in_exactly_one_window_that_fits(model, parts):
    words, tokenizer = split_words("".join(word * count for word, count in parts)), model.annotator.system.tokenizer
    found = list(windows(words, find_cues(words), tokenizer, 160))
    assert all(tokenizer.size([words[i] for i in window.words]) <= 160 for window in found)
    cues = [window.words[cue.words.start : cue.words.stop] for window in found for cue in window.cues]
    assert cues == [cue.words for cue in find_cues(words)]


@given(st.lists(st.integers(1, 200)), st.integers(1, 500))
def test_batches_hold_everything_within_the_budget(sizes, budget):
    groups = list(by_length(sizes, budget))
    assert sorted(position for group in groups for position in group) == list(range(len(sizes)))
    assert all(len(group) == 1 or len(group) * max(sizes[i] for i in group) <= budget for group in groups)
