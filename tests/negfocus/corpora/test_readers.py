import json

import pytest

from negfocus.errors import NegfocusError
from negfocus.training.gather import read_corpus

TEXT = "Trams did not run today."
NEGATION = {
    "cue": [10, 13],
    "verb": [14, 17],
    "roles": [{"label": "ARG1", "span": [0, 5]}, {"label": "ARGM-TMP", "span": [18, 23]}],
    "scope": [[0, 9], [14, 23]],
    "focus": 1,
    "mood": "assert",
}


def read(tmp_path, format, content, articles=()):
    path = tmp_path / "gold.txt"
    path.write_bytes(content.encode())
    return list(read_corpus(format, str(path), articles))


def gist(example):
    [frame] = example.frames
    roles = {role.label: role.span.of(example.text) for role in frame.roles}
    return frame.cue.of(example.text), frame.verb.of(example.text), roles, frame.focus and frame.focus.of(example.text)


GIST = ("not", "run", {"ARG1": "Trams", "ARGM-TMP": "today"}, "today")


def test_labels_as_an_editor_saves_them(tmp_path):
    [example] = read(tmp_path, "labels", "\ufeff" + json.dumps({"text": TEXT, "negations": [NEGATION]}) + "\r\n\r\n")
    assert gist(example) == GIST


def test_labels_may_point_into_articles(tmp_path):
    (tmp_path / "news.jsonl").write_text(json.dumps({"id": "a", "text": "Snow fell. Trams ran today."}))
    line = {"doc": "a", "start": 11, "end": 27, "edits": [[6, 9, "did not run"]], "negations": [NEGATION]}
    [example] = read(tmp_path, "labels", json.dumps(line), [str(tmp_path / "news.jsonl")])
    assert (example.text, gist(example)) == (TEXT, GIST)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"focus": 2}, "the focus is 2"),
        ({"verb": [14, 99]}, "covers no word"),
        ({"cue": [0, 5]}, "the cue 'Trams'"),
        ({"mood": "sad"}, "negations.0.mood"),
        ({"roles": [{"label": "subject", "span": [0, 5]}], "focus": None}, "not a PropBank label"),
        ({"roles": [{"label": "ARG1", "span": [0, 17]}], "focus": None}, "overlap"),
        ({"roles": [{"label": "ARGM-MOD", "span": [6, 9]}], "focus": 0}, "ARGM-MOD cannot be a focus"),
    ],
)
def test_a_bad_label_is_reported_with_its_line(tmp_path, change, message):
    lines = [json.dumps({"text": TEXT, "negations": [negation]}) for negation in (NEGATION, NEGATION | change)]
    with pytest.raises(NegfocusError, match=f"gold.txt, line 3: .*{message}"):
        read(tmp_path, "labels", "\n\n".join(lines))


def test_propbank(tmp_path):
    arguments = [("ARG1", 0), ("ARGM-NEG", 2), ("ARGM-TMP", 4)]
    frames = [
        {"predicate": 1, "args": []},
        {"predicate": 3, "args": [{"label": label, "start": i, "end": i + 1} for label, i in arguments]},
    ]
    words, tags = "Trams did not run today".split(), "NNS VBD RB VB NN".split()
    line = {"doc": "d", "sent": 0, "words": words, "xpos": tags, "frames": frames}
    [example] = read(tmp_path, "propbank", json.dumps(line))
    assert gist(example) == (*GIST[:3], None)
    with pytest.raises(NegfocusError, match="line 1: a frame, tag or head points past"):
        read(tmp_path, "propbank", json.dumps(line | {"words": words[:4]}))


def test_cd_sco(tmp_path):
    rows = [("Rain", "***"), None, ("Trams", "_ Trams _"), ("never", "never _ _"), ("ran", "_ ran ran"), (".", "_ _ _")]
    content = "\n".join(f"story 0 0 {row[0]} _ _ * {row[1]}" if row else "" for row in rows)
    [example] = read(tmp_path, "cd-sco", content)
    assert [span.of(example.text) for span in (example.frames[0].cue, *example.frames[0].scope)] == [
        "never",
        "Trams",
        "ran",
    ]
    with pytest.raises(NegfocusError, match="line 6: expected seven columns"):
        read(tmp_path, "cd-sco", content + " _")


@pytest.mark.parametrize("ids", ["", "wsj_0001.mrg 1 2 3 "])
@pytest.mark.parametrize(("marked", "focus"), [({4}, "today"), ({2}, "run")])
def test_pb_foc_in_both_layouts(tmp_path, ids, marked, focus):
    target = zip("Trams did not run today".split(), "(A1*) * (AM-NEG*) (V*) (AM-TMP*)".split(), strict=True)
    context = f"{ids}Snowing 1 VBG O * * 0 root (V*) -\n\n"
    lines = [
        f"{ids}{word} {i + 1} X O * * 0 dep {'(V*)' if i == 1 else '*'} {role} {'N' if i == 3 else '-'} "
        + ("FOCUS" if i in marked else "*")
        for i, (word, role) in enumerate(target)
    ]
    [example] = read(tmp_path, "pb-foc", context + "\n".join(lines) + "\n\n" + context)
    assert gist(example) == (*GIST[:3], focus)
