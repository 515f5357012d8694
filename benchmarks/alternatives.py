"""The share of each kind of alternative, the stage's share of the time, and a sample to judge blind.

    python benchmarks/alternatives.py NEWS.jsonl[.gz] [--model FOLDER] [--sample 300] [--seed 0]

NEWS has an article a line, with its text under `text`. Only asserted negations with a verbal cue are counted.
"""

import argparse
import json
import os
import random
import time
from collections import Counter
from pathlib import Path

import negfocus
from negfocus.alternatives import find_alternative
from negfocus.alternatives.judge import Judge
from negfocus.corpora.lines import read_records
from negfocus.model.files import SHIPPED


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("news")
    parser.add_argument("--model", type=Path, default=os.environ.get("NEGFOCUS_MODEL") or SHIPPED)
    parser.add_argument("--sample", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    texts = [json.loads(line)["text"] for _, line in read_records(arguments.news)]
    model = negfocus.load(arguments.model)

    model.annotate(texts[:10])  # reads the word lists
    started = time.process_time()
    results = model.annotate(texts)
    whole = time.process_time() - started
    asserted = [one for result in results for one in result if one.mood == "assert" and one.cue_kind == "verbal"]
    print(f"{len(texts)} texts, {len(asserted)} negations")
    for kind, count in Counter(one.affirmative_kind or "null" for one in asserted).most_common():
        print(f"{kind:<12}{count:>6}{count / len(asserted):>8.1%}")
    print(f"this stage: {time_stage(model, Judge.read(arguments.model), texts) / whole:.1%} of {whole:.1f} s")

    sample = random.Random(arguments.seed).sample(asserted, min(arguments.sample, len(asserted)))
    for number, one in enumerate(sample, 1):
        if one.affirmative:
            marked = f"{one.sentence[: one.verb_start]}[[{one.verb}]]{one.sentence[one.verb_end :]}"
            lines = (f"< {one.before or ''}", marked, f"> {one.after or ''}", f"a) {one.affirmative}")
            print(f"\n#{number}", *(" ".join(line.split()) for line in lines), sep="\n")


def time_stage(model: negfocus.Model, judge: Judge | None, texts: list[str]) -> float:
    arrays = model.annotator.parser.parse(texts).arrays
    analysed = list(model.infer(arrays).read(arrays))
    started = time.process_time()
    for analyses in analysed:
        for analysis in analyses:
            find_alternative(analysis, [other for other in analyses if other is not analysis], judge)
    return time.process_time() - started


if __name__ == "__main__":
    main()
