"""To Label Studio and back."""

import json
import os
from copy import deepcopy

import pytest

from negfocus.corpora.formats import read_corpus
from negfocus.errors import NegfocusError
from negfocus.scoring.focus.gold import recognise
from negfocus_storage.export.exporting import write_export


@pytest.fixture
def tasks(corpus, tmp_path):
    """As Label Studio exports them once a person has submitted every prediction, by their verbs."""
    write_export(corpus, "label-studio", str(tmp_path / "tasks.json"))
    submitted = {}
    for number, task in enumerate(json.loads((tmp_path / "tasks.json").read_text()), 11):
        annotation = {"result": task["predictions"][0]["result"], "was_cancelled": False, "updated_at": "2026-04-01T09"}
        verb = task["data"]["verb"] and task["data"]["text"][slice(*task["data"]["verb"])]
        submitted[verb] = {"id": number, "data": task["data"], "annotations": [annotation], "predictions": [number]}
    return submitted


@pytest.fixture
def read(tmp_path):
    def read(*tasks):
        (path := tmp_path / "export.json").write_text(json.dumps(tasks))
        assert recognise(str(path)) == "labels"
        return list(read_corpus("labels", str(path)))

    return read


def edited(task, **changes):
    """Each change replaces a label's regions by one over some words, or a control's answer. None deletes."""
    task = deepcopy(task)
    results, text = task["annotations"][0]["result"], task["data"]["text"]
    for name, given in changes.items():
        results[:] = [one for one in results if name not in (one["from_name"], *one["value"].get("labels", ()))]
        if given and name.isupper():
            start = text.index(given)
            value = {"start": start, "end": start + len(given), "text": given, "labels": [name]}
            results.append({"from_name": "roles", "value": value})
        elif given:
            results.append(
                {"from_name": name, "value": {"choices" if name.endswith(("kind", "mood")) else "text": [given]}}
            )
    return task


def test_the_sdk_takes_the_config_the_tasks_and_the_predictions(tasks, tools, tmp_path):
    from label_studio_sdk.label_interface import LabelInterface

    interface = LabelInterface((tmp_path / "tasks.config.xml").read_text())
    interface.validate()
    written = json.loads((tmp_path / "tasks.json").read_text())
    assert [interface.validate_task({"data": task["data"]}) for task in written] == [True] * 7
    assert [interface.validate_prediction(task["predictions"][0], return_errors=True) for task in written] == [[]] * 7
    used = {result["from_name"] for task in written for result in task["predictions"][0]["result"]}
    assert used == {control.name for control in interface.controls}


def test_every_choice_of_the_config_is_a_label_that_trains(tasks, tools, read, tmp_path):
    from label_studio_sdk.label_interface import LabelInterface

    interface, fire = LabelInterface((tmp_path / "tasks.config.xml").read_text()), tasks["was"]
    for name in ("cue_kind", "mood", "alternative_kind"):
        for choice in set(interface.get_control(name).labels) - {"none"}:
            [frame] = read(edited(fire, **{name: choice}))[0].frames
            assert choice in (frame.cue_kind, frame.mood, frame.alternative.kind)
    for label in set(interface.get_control("roles").labels) - {"V", "ARG1", "ARG2"}:
        assert read(edited(fire, ARG1=None, **{label: "fire"}))[0].frames[0].roles[0].label == label


def test_submitted_predictions_come_back_whole(tasks, read):
    lee, fire, *others = read(*tasks.values())
    assert [frame.verb.of(lee.text) for frame in lee.frames] == ["call", "write"]
    assert [cue.of(lee.text) for cue in lee.settled_cues] == ["not", "not"] and len(others) == 3
    [frame] = fire.frames
    assert (frame.focus.of(fire.text), frame.mood, frame.cue_kind) == ("arson", "assert", "verbal")
    assert {role.label: role.span.of(fire.text) for role in frame.roles} == {"ARG1": "The fire", "ARG2": "arson"}
    assert [piece.of(fire.text) for piece in frame.scope] == ["The fire was", "arson"]
    mentions = {name: mention.of(fire.passage) for name, mention in frame.mentions.items()}
    assert mentions == {"speaker": "Ann Kim", "instead": "a faulty heater"}
    assert frame.alternative == ("The fire was a faulty heater.", "contrast")


def test_corrections_take_effect(tasks, read):
    [fire] = read(edited(tasks["was"], ARG1=" fire ", FOCUS="ir", speaker=None, alternative=None))
    [frame] = fire.frames
    assert (frame.focus.of(fire.text), frame.mentions["speaker"], frame.alternative) == ("fire", None, None)
    [fire] = read(edited(tasks["was"], cue_kind="none"))
    assert (fire.frames, len(fire.settled_cues)) == ((), 1)
    [lee] = read(edited(tasks[None], cue_kind="verbal", V="asked", FOCUS="asked", mood="conditional"))
    assert [frame.verb.of(lee.text) for frame in lee.frames] == ["asked"]


def test_a_task_that_was_skipped_or_never_opened_teaches_nothing(tasks, read):
    tasks["write"]["annotations"][0]["was_cancelled"] = True
    tasks[None]["annotations"] = tasks["was"]["annotations"] = []
    lee, *others = read(*tasks.values())
    assert ([frame.verb.of(lee.text) for frame in lee.frames], lee.settled_cues, len(others)) == (["call"], (), 3)


def test_one_sentence_in_two_articles_keeps_each_ones_speaker(tasks, read):
    copy = edited(tasks["was"], speaker="Bo")
    copy["data"]["previous"] = "So said Bo."
    speakers = [one.frames[0].mentions["speaker"].of(one.passage) for one in read(tasks["was"], copy)]
    assert speakers == ["Ann Kim", "Bo"]


def test_the_ground_truth_counts_or_else_the_latest(tasks, read):
    [later] = edited(tasks["was"], mood="question")["annotations"]
    tasks["was"]["annotations"].insert(0, later | {"updated_at": "2026-04-02T09"})
    assert [frame.mood for frame in read(tasks["was"], tasks["was"])[0].frames] == ["question"]
    tasks["was"]["annotations"][1]["ground_truth"] = True
    assert read(tasks["was"])[0].frames[0].mood == "assert"


@pytest.mark.parametrize(
    ("verb", "changes", "message"),
    [
        ("was", {"FOCUS": None}, "FOCUS is marked 0 times"),
        ("was", {"FOCUS": "fire was"}, "FOCUS must lie in the verb or in one role, and it touches 2"),
        ("was", {"ARG0": "fire"}, "ARG1 and ARG0 overlap"),
        ("was", {"mood": None}, "no mood"),
        ("was", {"alternative_kind": None}, "the alternative has no kind"),
        ("was", {"speaker": "The mayor"}, "the speaker 'The mayor' stands in none"),
        (None, {"V": "asked"}, "a verb is marked, but the kind of cue is none"),
    ],
)
def test_a_faulty_annotation_is_reported_with_its_task(tasks, read, verb, changes, message):
    with pytest.raises(NegfocusError, match=f"export.json, task {tasks[verb]['id']}: {message}"):
        read(edited(tasks[verb], **changes))


def test_offsets_that_do_not_count_code_points_are_refused(tasks, read):
    for result in tasks["call"]["annotations"][0]["result"]:
        if "start" in (value := result["value"]):
            value |= {"start": value["start"] + 1, "end": value["end"] + 1}
    with pytest.raises(NegfocusError, match="has the text 'not', but its span"):
        read(tasks["call"])


def test_tasks_are_not_written_where_their_config_cannot_be(corpus, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(NegfocusError, match="a second file"):
        write_export(corpus, "label-studio", str(tmp_path / "pipe"))


def test_other_files_are_told_from_an_export(tasks, read, tmp_path):
    with pytest.raises(NegfocusError, match="no submitted annotation"):
        list(read_corpus("labels", str(tmp_path / "tasks.json")))
    with pytest.raises(NegfocusError, match="not JSON-MIN"):
        read(tasks["was"]["data"])
