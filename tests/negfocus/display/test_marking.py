from hypothesis import given
from hypothesis import strategies as st

from negfocus.display.glossary import role_meaning
from negfocus.display.marking import pieces
from negfocus.model.config import FORMAT_1
from negfocus.spans import Span


@given(st.text(min_size=1, max_size=30), st.data())
def test_each_character_is_kept_and_marked_as_its_spans_say(sentence, data):
    edge = st.integers(0, len(sentence))
    span = st.tuples(edge, edge).map(lambda edges: Span(*sorted(edges)))
    cue, scope, focus = data.draw(span), data.draw(st.lists(span, max_size=3)), data.draw(st.lists(span, max_size=2))

    cut = pieces(sentence, cue, scope, focus)

    assert [(letter, piece.cue, piece.scope, piece.focus) for piece in cut for letter in piece.text] == [
        (letter, *(any(span.start <= at < span.end for span in spans) for spans in ([cue], scope, focus)))
        for at, letter in enumerate(sentence)
    ]


def test_every_label_of_the_model_has_a_plain_name():
    assert [
        label for label in (*FORMAT_1.roles, "V") if "ARG" in role_meaning(label) or role_meaning(label) == label
    ] == []
