import pickle
import tomllib
from pkgutil import resolve_name

import pytest

from tests.running import ROOT

TEXT = "Rain fell 🌧. The café won’t reopen until March.\n\nLee cannot call, and Kim didn't write."


@pytest.fixture
def nlp(tools):
    import spacy

    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    resolve_name(project["entry-points"]["spacy_factories"]["negfocus"])  # as spaCy does for an installed package
    nlp = spacy.blank("en")
    nlp.add_pipe("negfocus")
    return nlp


def spans(doc):
    return {name: [(span.id_, span.label_, span.text) for span in group] for name, group in doc.spans.items()}


def test_a_doc_gets_the_spans_and_the_rows_of_each_negation(nlp, model):
    doc, [negations] = nlp(TEXT), model.annotate([TEXT])
    assert doc._.negations == [negation.to_row() for negation in negations]
    numbered = [(str(number), negation) for number, negation in enumerate(negations)]
    assert spans(doc) == {
        "negation_cue": [("0", "verbal", "n’t"), ("1", "verbal", "not"), ("2", "verbal", "n't")],
        "negation_verb": [("0", "V", "reopen"), ("1", "V", "call"), ("2", "V", "write")],
        "negation_scope": [(id, "SCOPE", part.of(one.sentence)) for id, one in numbered for part in one.scope],
        "negation_focus": [(id, one.focus_role, one.focus_text) for id, one in numbered],
        "negation_roles": [(id, role.label, role.text) for id, one in numbered for role in one.roles],
    }


def test_a_stream_gives_what_single_texts_give(nlp):
    texts = [TEXT, "", "It rained.", "It did not rain."]
    docs = list(nlp.pipe(texts, batch_size=3))
    assert [spans(doc) for doc in docs] == [spans(nlp(text)) for text in texts]
    assert [len(doc._.negations) for doc in docs] == [3, 0, 0, 1]


def test_a_pipeline_and_its_docs_are_stored_and_read_back(nlp, tmp_path):
    import spacy
    from spacy.tokens import Doc

    nlp.to_disk(tmp_path)
    doc = nlp(TEXT)
    unpickled = pickle.loads(pickle.dumps(nlp.get_pipe("negfocus")))(nlp.make_doc(TEXT))
    for copy in (spacy.load(tmp_path)(TEXT), unpickled, Doc(nlp.vocab).from_bytes(doc.to_bytes())):
        assert spans(copy) == spans(doc)
        assert [row["verb"] for row in copy._.negations] == ["reopen", "call", "write"]
