"""A sentence's rows as a draft of its labels, for a person to correct."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

import fsspec

from negfocus.corpora.corrections import quote
from negfocus.corpora.standoff import Pair
from negfocus.errors import NegfocusError
from negfocus.model.config import FORMAT_1, Config
from negfocus.model.labels import VERB
from negfocus.spans import Span
from negfocus.text.repair import Repaired, repair
from negfocus.text.words import split_words
from negfocus_storage.export import Row
from negfocus_storage.registry import Registry

Draft = dict[str, Any]  # a line of the label format, with offsets


def sentences(rows: Iterable[Row]) -> Iterator[list[Row]]:
    """Rows in reading order, by their sentence."""
    return (list(own) for _, own in groupby(rows, lambda row: (row["document_key"], row["sentence_start"])))


def draft(rows: Sequence[Row]) -> Draft:
    """Of the text as the model reads it, with any damage repaired. It is silent on what the model never looked for."""
    first, sentence = rows[0], repair(rows[0]["sentence"])
    config = _config(first["model_version"] or "")
    texts = {"text": _plain(sentence.text), "previous": _clean(first["before"]), "next": _clean(first["after"])}
    all_cues = len(config.cue_kinds) > 1 and "cues=verbal" not in (first["stages"] or "")
    negations = [_negation(row, sentence) | _context(row, texts.values(), config) for row in rows]
    return texts | {"cues": "all" if all_cues else "verbal", "negations": negations, "doc": first["doc_id"]}


def write_lines(rows: Iterable[Row], path: Path) -> None:
    """JSON Lines in the label format, with words in place of offsets."""
    with fsspec.open(str(path), "wt", encoding="utf-8", compression="infer", expand=False) as file:
        for line in map(draft, sentences(rows)):
            line["negations"] = [_in_words(negation, line["text"]) for negation in line["negations"]]
            file.write(json.dumps(line, ensure_ascii=False) + "\n")


def _in_words(negation: dict[str, Any], text: str) -> dict[str, Any]:
    def words(span: Pair) -> Any:
        return quoted if "span" in (quoted := quote(text, span)) else quoted["text"]

    labels, focus = [role["label"] for role in negation["roles"]], negation["focus"]
    return negation | {
        "cue": words(negation["cue"]),
        "verb": words(negation["verb"]),
        "focus": VERB if focus is None else labels[focus] if labels.count(labels[focus]) == 1 else focus,
        "roles": [{"label": role["label"], **quote(text, role["span"])} for role in negation["roles"]],
        "scope": [words(piece) for piece in negation["scope"]],
    }


def _negation(row: Row, sentence: Repaired) -> dict[str, Any]:
    words = [(word, sentence.source(word.span)) for word in split_words(sentence.text)] if sentence.changed else []

    def pair(start: int, end: int) -> Pair:
        inside = [word for word, source in words if source.overlaps(Span(start, end))]
        return (inside[0].start, inside[-1].end) if inside else (start, end)

    starts = [role["start"] for role in row["roles"]]
    return {
        "cue": pair(row["cue_start"], row["cue_end"]),
        "cue_kind": row["cue_kind"],
        "verb": pair(row["verb_start"], row["verb_end"]),
        "focus": None if row["focus_role"] == VERB else starts.index(row["focus"][0]["start"]),
        "confidence": row["focus_confidence"],  # for the reader: training passes over it
        "roles": [{"label": role["label"], "span": pair(role["start"], role["end"])} for role in row["roles"]],
        "scope": [pair(piece["start"], piece["end"]) for piece in row["scope"]],
        "mood": row["mood"],
    }


def _context(row: Row, texts: Iterable[str], config: Config) -> dict[str, Any]:
    """A null says that there is none, so it is written only where the model would have found one."""
    found: dict[str, Any] = dict.fromkeys(("speaker", "instead", "alternative")) if config.context else {}
    for name in ("speaker", "instead"):
        if words := _clean(row[name]):
            found[name] = words
            if not any(re.search(rf"(?<!\w){re.escape(words)}(?!\w)", text) for text in texts):
                del found[name]  # named further off, where a label cannot point
    if row["affirmative"] and row["stages"]:  # those of format 1 are templates, which must not be learned
        found["alternative"] = {"text": _clean(row["affirmative"]), "kind": row["affirmative_kind"]}
    return found


def _clean(text: str | None) -> str:
    return _plain(repair(text or "").text)


def _plain(text: str) -> str:
    """On one line, and with every offset unchanged."""
    return re.sub(r"\s", " ", text)


@cache
def _config(model_version: str) -> Config:
    """Of a model that is not at hand, the least is assumed."""
    try:
        return Registry().choose(version).parser().config if (version := model_version.partition("+")[0]) else FORMAT_1
    except NegfocusError:
        return FORMAT_1
