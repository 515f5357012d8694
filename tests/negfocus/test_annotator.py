import json
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import negfocus

CASES = [json.loads(line) for line in (Path(__file__).parent / "cases.jsonl").read_bytes().splitlines()]
ARTICLE = (
    "The harbour authority didn't reopen the café until Friday, and the ferries were not running on time. "
    '"We won\'t cut the fares," its chair said. Residents no longer trust the timetable.'
)


@pytest.mark.parametrize("case", CASES, ids=[case["kind"] for case in CASES])
def test_hard_case(model, case):
    [found] = model.annotate([case["text"]], cues="verbal")
    assert len(found) == len(case["negations"])
    for negation, expected in zip(found, case["negations"], strict=True):
        assert {column: negation.to_row()[column] for column in expected} == expected


def test_one_negation_in_full(model):
    [[negation]] = model.annotate(["Talks ended. The museum will not open until June."])
    assert (negation.sentence, negation.sentence_start) == ("The museum will not open until June.", 13)
    assert (negation.cue, negation.verb, negation.verb_lemma, negation.mood) == ("not", "open", "open", "assert")
    assert [role.text for role in negation.roles] == ["The museum", "will", "until June"]
    assert negation.scope_text == "The museum will open until June"
    assert (negation.focus_role, negation.focus_text) == ("ARGM-TMP", "until June")
    assert negation.affirmative == "The museum will open, but not until June."
    assert negation.focus_confidence > 0.7


@pytest.mark.parametrize(
    "saved",
    [
        ARTICLE.replace("'", "’").replace('"We', "“We").replace(',"', ",”"),
        ARTICLE.replace(" ", "\u00a0"),
        "\r\n".join(textwrap.wrap(ARTICLE, 40)),
        ARTICLE.replace("reopen", "re\u00adopen").replace("longer", "lon\u00adger"),
        ARTICLE.replace("é", "e\u0301"),
        ARTICLE.replace("Residents", "🚢 Residents"),
    ],
    ids=["curly", "no-break", "wrapped", "soft hyphens", "combining", "emoji"],
)
def test_typography_changes_no_result(model, saved):
    def gist(negations):
        return [(n.verb_lemma, n.focus_role, n.focus_confidence, [r.label for r in n.roles]) for n in negations]

    clean, other = model.annotate([ARTICLE, saved])
    assert [negation.verb for negation in clean] == ["reopen", "running", "cut", "trust"]
    assert gist(other) == gist(clean)


def test_a_cue_far_into_a_long_sentence_is_found(model):
    text = "After " + "storms, floods, strikes, " * 100 + "the port did not reopen until May."
    [[negation]] = model.annotate([text])
    assert (negation.sentence, negation.verb, negation.focus_text) == (text, "reopen", "until May")


PIECES = ["not", "n't", "did", "The firm", "won’t", "sell", "it", "no longer", ".", ",", '"', "(", "\n", "\u00ad", "📉"]


@given(st.lists(st.tuples(st.sampled_from(PIECES) | st.text(max_size=4), st.sampled_from(["", " ", " "])), max_size=30))
def test_every_span_slices_the_text(model, pieces):
    text = "".join(word + gap for word, gap in pieces) + " They did not go."
    for negation in model.annotate([text])[0]:
        sentence = negation.sentence
        assert text[negation.sentence_start :].startswith(sentence)
        assert sentence[negation.cue_start : negation.cue_end] == negation.cue
        assert sentence[negation.verb_start : negation.verb_end] == negation.verb
        assert all(sentence[role.start : role.end] == role.text != "" for role in negation.roles)
        assert all(one.end <= other.start for one, other in zip(negation.roles, negation.roles[1:], strict=False))
        choices = {("V", negation.verb), *((role.label, role.text) for role in negation.roles)}
        assert (negation.focus_role, negation.focus_text) in choices
        assert 0 <= negation.focus_confidence <= 1


def test_a_bare_string_is_refused(model):
    with pytest.raises(TypeError, match="list of texts"):
        model.annotate("It did not rain.")


def test_the_library_needs_no_orchestrator_and_no_torch():
    program = "import sys, negfocus; negfocus.load().annotate(['It did not rain.']); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert "onnxruntime" in modules.split()
    assert not {"prefect", "dask", "distributed", "torch"} & set(modules.split())


def test_an_unknown_device_is_named():
    with pytest.raises(negfocus.NegfocusError, match="no device 'tpu'"):
        negfocus.load(device="tpu")
