from negfocus.results import Annotations, Negations
from tests.handmade import BANK, BRIDGE, negation


def test_a_negation_displays_with_its_marks_in_place():
    assert (
        '<u class="nf-scope">The bridge will</u> <b class="nf-cue">not</b> <u class="nf-scope">reopen </u>'
        '<mark class="nf-focus">until May</mark>, it said.'
    ) in BRIDGE._repr_html_()


def test_markup_in_a_text_stays_text():
    html = (negation("⟦ARG0 <img src=x>⟧ did ⟦NEG not⟧ ⟦V <i>go⟧.", "ARG0", affirmative="<script>"))._repr_html_()
    assert "&lt;img src=x&gt;" in html
    assert not any(tag in html for tag in ("<img", "<script", "<i>go"))


def test_a_long_result_displays_its_start_and_says_so():
    html = Annotations([Negations(), Negations([BRIDGE] * 60)])._repr_html_()
    assert html.count("Text 1:") == 50
    assert "The first 50 of 60 negations" in html


def test_a_text_without_negations_says_so():
    assert "No negated verb found." in Negations()._repr_html_()


def test_a_frame_has_the_rows_and_the_index_of_their_text():
    frame = Annotations([Negations([BRIDGE]), Negations(), Negations([BANK])]).to_pandas()
    rows = frame.astype(object).where(frame.notna(), None).to_dict("records")
    assert rows == [{"text_index": 0, **BRIDGE.to_row()}, {"text_index": 2, **BANK.to_row()}]


def test_an_empty_frame_still_has_the_columns_and_their_types():
    assert list(Negations().to_pandas().columns) == list(BRIDGE.to_row())
    assert Annotations().to_pandas().dtypes.equals(Annotations([Negations([BRIDGE])]).to_pandas().dtypes)


def test_what_the_model_returns_displays_and_converts(model):
    annotations = model.annotate(["It rained.", "The plant won't reopen until March."])
    assert annotations.to_pandas()[["text_index", "verb"]].values.tolist() == [[1, "reopen"]]
    for result in (annotations, annotations[1], annotations[1][0]):
        assert '<b class="nf-cue">n&#39;t</b>' in result._repr_html_()
