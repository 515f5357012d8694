"""Label Studio's JSON export of the tasks that negfocus wrote. A task is a cue with one of its verbs, or with none."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from pydantic import BaseModel, TypeAdapter, ValidationError

from negfocus.corpora.corrections import to_example
from negfocus.corpora.examples import Example
from negfocus.corpora.lines import read_lines, read_records
from negfocus.corpora.standoff import Pair
from negfocus.errors import NegfocusError
from negfocus.model.labels import VERB
from negfocus.spans import Span

CUE, SCOPE, FOCUS = "CUE", "SCOPE", "FOCUS"  # the labels of regions, beside the verb's and the roles'
NO_NEGATION = "none"  # a choice among the kinds of cue


class _Value(BaseModel):
    start: int = 0
    end: int = 0
    text: str | list[str] | None = None
    labels: list[str] = []
    choices: list[str] = []


class _Result(BaseModel):
    from_name: str = ""  # a relation has none
    value: _Value = _Value()


class _Annotation(BaseModel):
    result: list[_Result]
    was_cancelled: bool = False
    ground_truth: bool = False
    updated_at: str = ""


class TaskData(BaseModel, frozen=True):
    """`cue` and `verb` are as they were predicted, and tell a sentence's tasks apart."""

    text: str
    previous: str
    next: str
    cue: Pair
    verb: Pair | None
    tasks_of_cue: int


class _Task(BaseModel):
    id: int | None = None
    data: TaskData
    annotations: list[_Annotation] = []


def is_label_studio(path: str) -> bool:
    """Its exports are one JSON list, and a line of our own format is an object."""
    return next((line.lstrip() for _, line in read_records(path)), "").startswith("[")


def read_label_studio(path: str) -> Iterator[Example]:
    """Only what a person submitted. A task's ground truth counts, or else its latest annotation."""
    submitted = [
        (annotation, task, task.id or number)
        for number, task in enumerate(_read_tasks(path), 1)
        for annotation in task.annotations
        if not annotation.was_cancelled
    ]
    if not submitted:
        raise NegfocusError(f"{path} holds no submitted annotation. Submit tasks in Label Studio, and export as JSON.")
    submitted.sort(key=lambda one: (one[0].ground_truth, one[0].updated_at))
    last = {task.data: (annotation, number) for annotation, task, number in submitted}
    sentences = defaultdict(list)
    for data, (annotation, number) in last.items():
        with _at_task(path, number):
            sentences[data.previous, data.text, data.next].append((data, _example(data, annotation.result)))
    yield from map(_joined, sentences.values())


def _read_tasks(path: str) -> list[_Task]:
    try:
        return TypeAdapter(list[_Task]).validate_json("\n".join(line for _, line in read_lines(path)))
    except ValidationError as error:
        problem = error.errors()[0]
        raise NegfocusError(
            f"{path} is not Label Studio's export of tasks from negfocus ({'.'.join(map(str, problem['loc']))} "
            f"{problem['msg']}). Export as JSON, not JSON-MIN. Labels in negfocus's own format go one to a line."
        ) from None


@contextmanager
def _at_task(path: str, number: int) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        problem = error.errors()[0]["msg"] if isinstance(error, ValidationError) else error
        raise NegfocusError(f"{path}, task {number}: {problem}.") from None


def _joined(tasks: Sequence[tuple[TaskData, Example]]) -> Example:
    """A cue is settled only if all of its tasks were submitted, so that a skipped one teaches nothing."""
    submitted = Counter(data.cue for data, _ in tasks)
    whole = [Span(*data.cue) for data, _ in tasks if submitted[data.cue] >= data.tasks_of_cue]
    frames = {(frame.verb, frame.cue): frame for _, example in tasks for frame in example.frames}
    example = tasks[0][1]
    settled = tuple(cue for cue in example.settled_cues if any(map(cue.overlaps, whole)))
    return replace(example, frames=tuple(sorted(frames.values(), key=lambda one: one.verb)), settled_cues=settled)


def _example(data: TaskData, results: Sequence[_Result]) -> Example:
    regions = defaultdict(list)
    answers = {}
    for result in results:
        value = result.value
        for label in value.labels:
            regions[label].append(_region(value, data.text))
        if isinstance(value.text, list) or value.choices:
            answers[result.from_name] = " ".join(value.choices or value.text or ()).strip() or None
    is_negation = answers.get("cue_kind") != NO_NEGATION
    if not is_negation and regions[VERB] and not data.verb:
        raise ValueError(f"a verb is marked, but the kind of cue is {NO_NEGATION}")
    negations = [_negation(regions, answers)] if is_negation else []
    return to_example(data.model_dump(include={"text", "previous", "next"}) | {"cues": "all", "negations": negations})


def _region(value: _Value, text: str) -> dict[str, Any]:
    """Without the spaces that a mouse takes in."""
    covered = text[value.start : value.end]
    start = value.start + len(covered) - len(covered.lstrip())
    return {"span": (start, start + len(covered.strip())), "text": value.text}


def _negation(regions: dict[str, list[dict[str, Any]]], answers: dict[str, str | None]) -> dict[str, Any]:
    def one(label: str) -> dict[str, Any]:
        if len(marked := regions.pop(label, [])) != 1:
            raise ValueError(
                f"{label} is marked {len(marked)} times. Mark it once, or make the cue's kind {NO_NEGATION}"
            )
        return marked[0]

    cue, verb, focus, scope = one(CUE), one(VERB), Span(*one(FOCUS)["span"]), regions.pop(SCOPE, [])
    roles = [{"label": label, **region} for label, marked in regions.items() for region in marked]
    roles.sort(key=lambda role: role["span"])
    touched = [place for place, part in enumerate([verb, *roles]) if focus.overlaps(Span(*part["span"]))]
    if len(touched) != 1:
        raise ValueError(f"{FOCUS} must lie in the verb or in one role, and it touches {len(touched)} of them")
    if not answers.get("mood"):
        raise ValueError("no mood is chosen")
    if (alternative := answers.get("alternative")) and not answers.get("alternative_kind"):
        raise ValueError("the alternative has no kind")
    return {
        "cue": cue,
        "verb": verb,
        "roles": roles,
        "scope": sorted(scope, key=lambda piece: piece["span"]),
        "focus": touched[0] - 1 if touched[0] else None,
        "alternative": {"text": alternative, "kind": answers["alternative_kind"]} if alternative else None,
        **{name: answers.get(name) for name in ("cue_kind", "mood", "speaker", "instead")},
    }
