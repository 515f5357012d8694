import json

import pytest

from negfocus.corpora.cdsco import read_cdsco
from negfocus.corpora.instances import focus_of, instances_of
from negfocus.corpora.labels import read_labels
from negfocus.corpora.pbfoc import read_pbfoc
from negfocus.errors import NegfocusError
from negfocus.model.instance import Instance
from tests.columns import cd_sco, pb_foc

NEGATION = {
    "cue": [9, 12],
    "verb": [13, 16],
    "roles": [{"label": "ARGM-TMP", "span": [17, 22]}, {"label": "ARG1", "span": [0, 5]}],
    "scope": [],
    "focus": None,
    "mood": "assert",
}


def only(examples):
    [(instance, frame, spans)] = [found for example in examples for found in instances_of(example)]
    return instance, focus_of(instance, frame, spans)


def test_labels_give_their_neighbours_or_the_articles(tmp_path):
    text = "Trams didn’t run today."
    (tmp_path / "news").write_text(json.dumps({"id": "a", "text": f"It froze. Snow fell. {text} Buses ran. All left."}))
    roles = (("ARG1", range(1)), ("ARGM-TMP", range(4, 5)))
    words, previous, following = (
        tuple(one.split()) for one in ("Trams did n’t run today .", "Snow fell .", "Buses ran .")
    )
    for line in ({"text": text, "previous": "Snow fell.", "next": "Buses ran."}, {"doc": "a", "start": 21, "end": 44}):
        (tmp_path / "gold").write_text(json.dumps(line | {"negations": [NEGATION]}))
        found = only(read_labels(str(tmp_path / "gold"), [str(tmp_path / "news")]))
        assert found == (Instance(words, (2,), 3, roles, previous, following), {3})


def test_a_cd_sco_cue_may_have_a_gap_and_has_no_verb(tmp_path):
    instance, _ = only(
        read_cdsco(cd_sco(tmp_path / "gold", ("Mr. Gray neither ate nor slept", ("neither nor", "", ""))))
    )
    assert instance == Instance(("Mr.", "Gray", "neither", "ate", "nor", "slept"), (2, 4))


@pytest.mark.parametrize("ids", [False, True])
@pytest.mark.parametrize(
    ("target", "focus"),
    [
        ("[A1 U.S. trams] did [AM-NEG !not] [V run] [AM-TMP today]", {4}),
        ("[A1 U.S. trams] did !not [V run] [AM-TMP today]", {4}),
        ("[A1 U.S. !trams] did [AM-NEG not] [V run] [AM-TMP !today]", {1, 5}),
    ],
)
def test_pb_foc_keeps_its_tokens_its_context_and_the_very_words_of_its_focus(tmp_path, ids, target, focus):
    path = pb_foc(tmp_path / "gold", ("Mr. Gray left", target, "Night came"), ids=ids)
    roles = (("ARG1", range(2)), ("ARGM-TMP", range(5, 6)))
    words = ("U.S.", "trams", "did", "not", "run", "today")
    assert only(read_pbfoc(path)) == (
        Instance(words, (3,), 4, roles, ("Mr.", "Gray", "left"), ("Night", "came")),
        focus,
    )


def test_context_may_have_a_negated_verb_but_a_target_needs_a_focus(tmp_path):
    path = tmp_path / "gold"
    pb_foc(path, "[A1 !Trams] [AM-NEG never] [V ran]")
    path.write_text(path.read_text().replace("- *", "N *", 1))
    assert only(read_pbfoc(str(path)))[0].previous == ("Rain", "fell", ".")
    path.write_text(path.read_text().replace("N *", "- *", 1).replace("FOCUS", "*"))
    with pytest.raises(NegfocusError, match="line 5: no word is marked FOCUS"):
        list(read_pbfoc(str(path)))
