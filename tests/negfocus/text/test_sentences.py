import pytest
from hypothesis import given
from hypothesis import strategies as st

from negfocus.text.sentences import LONGEST_SENTENCE, split_sentences
from negfocus.text.words import visible


@pytest.mark.parametrize(
    "sentences",
    [
        ["Talks ended.", " “We won’t sign.", " It isn’t fair,” Gov. Lee said."],
        ['"Why not?" she asked.', " (Nobody knew.)", " It didn’t.", " He left."],
        ["The U.S. Army spent $5.5 million.", " It was not enough."],
        ["Vote delayed", "\n\nThe council did not meet."],
        ["Vote delayed", "\nThe council did not publish the report on the harbour."],
        ["The council did not publish the\r\nHarbour Report, which the mayor of\r\nDover wanted."],
        ["The firm did not\nraise prices until the middle of April."],
        ["Talks ended.", "\u2028The union left."],
    ],
)
def test_boundaries(sentences):
    text = "".join(sentences)
    assert [span.of(text) for span in split_sentences(text)] == [sentence.strip() for sentence in sentences]


@pytest.mark.parametrize("text", ["word " * 50_000, "x" * 50_000])
def test_text_without_a_full_stop_is_cut(text):
    spans = split_sentences(text)
    assert max(span.end - span.start for span in spans) <= LONGEST_SENTENCE
    assert "".join(span.of(text) for span in spans).replace(" ", "") == text.replace(" ", "")


@given(st.text(st.sampled_from("aB. ?\n\r\"“'(\u00ad\u2028📉") | st.characters()))
def test_sentences_keep_every_visible_character_once(text):
    kept = "".join(span.of(text) for span in split_sentences(text))
    assert "".join(visible(kept).split()) == "".join(visible(text).split())
