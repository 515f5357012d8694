"""Tasks for Label Studio, with the model's analysis as each one's prediction, and the config that shows them."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from negfocus.corpora.label_studio import CUE, FOCUS, NO_NEGATION, SCOPE, TaskData
from negfocus.corpora.standoff import Pair
from negfocus.display.html import templates
from negfocus.errors import NegfocusError
from negfocus.model.config import FORMAT_1
from negfocus.model.labels import VERB
from negfocus.negation import CUE_KINDS, MOODS
from negfocus.spans import Span
from negfocus.text.cues import VERBAL, find_cues
from negfocus.text.words import split_words
from negfocus_storage.export import LABEL_CONFIG, Row
from negfocus_storage.export.drafts import Draft, draft, sentences

# Each kind of region has its own copy of the sentence, since they overlap: its control, and the copy that it marks.
_CUE_AND_SCOPE, _ROLES, _FOCUS = ("cue_and_scope", "text"), ("roles", "roles_text"), ("focus", "focus_text")


def write_tasks(rows: Iterable[Row], path: Path) -> None:
    """The labelling config is written beside the tasks."""
    if path.exists():  # a pipe or a device, since a file is written under a new name
        raise NegfocusError("Label Studio's tasks come with a second file, so give --out a name that ends in .json.")
    roles = dict.fromkeys((VERB, *FORMAT_1.roles))
    with path.open("w", encoding="utf-8") as file:
        separator = "\n"
        file.write("[")
        for own in sentences(rows):
            roles |= dict.fromkeys(role["label"] for row in own for role in row["roles"])
            for task in _tasks(own):
                file.write(separator + json.dumps(task, ensure_ascii=False))
                separator = ",\n"
        file.write("\n]\n")
    template = templates("negfocus_storage.export").get_template("label_studio.xml")
    config = template.render(cue_kinds=(*CUE_KINDS, NO_NEGATION), roles=roles, moods=MOODS)
    path.with_suffix(LABEL_CONFIG).write_text(config + "\n", encoding="utf-8")


def _tasks(rows: Sequence[Row]) -> Iterator[dict[str, Any]]:
    line = draft(rows)
    negations = sorted([*line["negations"], *_passed_cues(line)], key=lambda negation: negation["cue"])
    tasks_of_cue = Counter(negation["cue"] for negation in negations)
    for negation in negations:
        cue, verb = negation["cue"], negation.get("verb")
        texts = {name: line[name] for name in ("text", "previous", "next")}
        data = TaskData(**texts, cue=cue, verb=verb, tasks_of_cue=tasks_of_cue[cue]).model_dump()
        results = [{"id": f"r{i}", **result} for i, result in enumerate(_results(negation, line["text"]))]
        prediction = {"model_version": rows[0]["model_version"], "result": results}
        yield {
            "data": data | {name: rows[0][name] or "" for name in ("doc_id", "title", "url")},
            "predictions": [prediction | ({"score": negation["confidence"]} if verb else {})],
        }


def _passed_cues(line: Draft) -> Iterator[dict[str, Any]]:
    """Those that negate no verb by the model. They are tasks too, so that a person can add what it missed."""
    words = split_words(line["text"])
    for cue in find_cues(words, CUE_KINDS if line["cues"] == "all" else VERBAL):
        span = Span(words[cue.words[0]].start, words[cue.words[-1]].end)
        if not any(span.overlaps(Span(*negation["cue"])) for negation in line["negations"]):
            yield {"cue": (span.start, span.end), "cue_kind": NO_NEGATION}


def _results(negation: dict[str, Any], text: str) -> Iterator[dict[str, Any]]:
    def region(names: tuple[str, str], label: str, span: Pair) -> dict[str, Any]:
        value = {"start": span[0], "end": span[1], "text": text[span[0] : span[1]], "labels": [label]}
        return {"from_name": names[0], "to_name": names[1], "type": "labels", "value": value}

    yield region(_CUE_AND_SCOPE, CUE, negation["cue"])
    if verb := negation.get("verb"):
        roles, focus = negation["roles"], negation["focus"]
        yield from (region(_CUE_AND_SCOPE, SCOPE, piece) for piece in negation["scope"])
        yield region(_ROLES, VERB, verb)
        yield from (region(_ROLES, role["label"], role["span"]) for role in roles)
        yield region(_FOCUS, FOCUS, verb if focus is None else roles[focus]["span"])
    alternative = negation.get("alternative") or {}
    answers = negation | {"alternative": alternative.get("text"), "alternative_kind": alternative.get("kind")}
    for kind, key, names in (
        ("choices", "choices", ("cue_kind", "mood", "alternative_kind")),
        ("textarea", "text", ("speaker", "instead", "alternative")),
    ):
        for name in filter(answers.get, names):
            yield {"from_name": name, "to_name": "text", "type": kind, "value": {key: [answers[name]]}}
