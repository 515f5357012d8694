"""The speed and accuracy of spaCy's en_core_web_sm with dependency rules for the negated verb and its focus.

.venv-spacy/bin/python benchmarks/rivals/parser_rules.py SENTENCES.jsonl --cores 2 --labels focus/news-dev.jsonl.gz

A line is {"sentence": ...}, and has passed the cue filter. Only parsing and the rules are timed. The rules follow
docs/guidelines.md, and were checked against news-train only.
"""

import argparse
import gzip
import json
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from cores import on_cores
from dependency_rules import Found, find_negations

BATCH = 64


def load() -> Any:
    import spacy

    return spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer", "senter"])


def annotate(parser: Any, sentences: Iterable[str]) -> Iterator[list[Found]]:
    return map(find_negations, parser.pipe(sentences, batch_size=BATCH))


def work(parser: Any, sentences: list[str]) -> tuple[int, float]:
    list(annotate(parser, sentences[:2]))
    began = time.perf_counter()
    return sum(map(len, annotate(parser, sentences))), time.perf_counter() - began


def score(parser: Any, labels: Path) -> dict[str, float]:
    """As negfocus is scored: the cue and the verb must overlap a label's, and the focus must cover the same letters."""
    with (gzip.open if labels.suffix == ".gz" else open)(labels, "rt", encoding="utf-8-sig") as file:
        sentences = [json.loads(line) for line in file if line.strip()]
    n: Counter[str] = Counter()
    for sentence, rows in zip(sentences, annotate(parser, (one["text"] for one in sentences)), strict=True):

        def letters(*spans: Any, text: str = sentence["text"]) -> set[int]:
            return {i for span in spans for i in range(*span) if text[i].isalnum()}

        n.update(labels=len(sentence["negations"]), rows=len(rows))
        for label in sentence["negations"]:
            cue, verb = letters(label["cue"]), letters(label["verb"])
            if row := next((row for row in rows if letters(row.cue) & cue and letters(row.verb) & verb), None):
                rows.remove(row)
                n.update(matched=1, right=letters(row.focus) in [letters(*spans) for spans in right_foci(label)])
    return {
        "detection_f1": round(200 * n["matched"] / (n["rows"] + n["labels"]), 1),
        "focus_end_to_end": round(100 * n["right"] / n["labels"], 1),
    }


def right_foci(label: dict[str, Any]) -> list[list[list[int]]]:
    """A piece of a split argument may also be given whole."""
    if label["focus"] is None:
        return [[label["verb"]]]
    roles, focus = label["roles"], label["roles"][label["focus"]]
    name = focus["label"].removeprefix("C-")
    whole = [role["span"] for role in roles if role["label"].removeprefix("C-") == name]
    return [[focus["span"]], *([whole] * any(role["label"] == f"C-{name}" for role in roles))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sentences", type=Path)
    parser.add_argument("--cores", type=int, default=1)
    parser.add_argument("--labels", type=Path, help="Labelled sentences. Without them, the accuracy is null.")
    options = parser.parse_args()
    lines = options.sentences.read_bytes().splitlines()
    if not (sentences := [json.loads(line)["sentence"] for line in lines if line.strip()]):
        parser.error(f"{options.sentences} holds no sentence")
    outcome = on_cores(load, work, [sentences[core :: options.cores] for core in range(options.cores)])
    counts, seconds = zip(*outcome.results, strict=True)
    figures = {
        "negations": sum(counts),
        "negations_per_second": round(sum(counts) / max(seconds), 1),
        "startup_seconds": outcome.startup_seconds,
        "peak_mb": outcome.peak_mb,
        **(score(load(), options.labels) if options.labels else {"detection_f1": None, "focus_end_to_end": None}),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
