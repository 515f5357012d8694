"""The share of each kind of alternative, the stage's share of the time, and a sample to judge.

    python benchmarks/alternatives.py NEWS.jsonl[.gz] [--model FOLDER] [--sample 150] [--seed 0]

NEWS has an article a line, with its text under `text`.
"""

import argparse
import json
import random
import time
from collections import Counter

import negfocus
from negfocus.alternatives import find_alternative, verb_lemma
from negfocus.corpora.lines import read_records
from negfocus.text.passages import passage_of


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("news")
    parser.add_argument("--model")
    parser.add_argument("--sample", type=int, default=150)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    texts = [json.loads(line)["text"] for _, line in read_records(arguments.news)]
    model = negfocus.load(arguments.model)

    started = time.perf_counter()
    results = model.annotate(texts)
    whole = time.perf_counter() - started
    negations = [negation for result in results for negation in result]

    asserted = Counter(negation.affirmative_kind or "null" for negation in negations if negation.mood == "assert")
    total = asserted.total()
    print(f"{len(texts)} texts, {len(negations)} negations, {total} of them asserted")
    for kind, count in asserted.most_common():
        print(f"{kind:<12}{count:>6}{count / total:>8.1%}")
    print(f"neither open nor null: {(total - asserted['open'] - asserted['null']) / total:.1%}")

    sentences = {(n, one.sentence_start): one.sentence for n, result in enumerate(results) for one in result}
    stage = time_stage(model, list(sentences.values()))
    print(f"this stage: {1000 * stage / len(negations):.2f} ms a negation, {stage / whole:.1%} of {whole:.1f} s")

    stated = [negation for negation in negations if negation.affirmative]
    sample = random.Random(arguments.seed).sample(stated, min(arguments.sample, len(stated)))
    for number, negation in enumerate(sorted(sample, key=lambda negation: negation.affirmative_kind or ""), 1):
        print(f"\n{number}. [{negation.verb}] {' '.join(negation.sentence.split())}")
        print(f"   {negation.affirmative_kind}: {negation.affirmative}")


def time_stage(model: negfocus.Model, sentences: list[str]) -> float:
    """Seconds for the alternatives and lemmas alone, with the word lists already read."""
    analysed = model.annotator.analyse(list(map(passage_of, sentences)))
    started = time.perf_counter()
    for analyses in analysed:
        for analysis in analyses:
            verb_lemma(analysis)
            find_alternative(analysis, [other for other in analyses if other is not analysis])
    return time.perf_counter() - started


if __name__ == "__main__":
    main()
