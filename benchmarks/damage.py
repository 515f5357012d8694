"""How many negations survive each kind of damage to every apostrophe, and what looking for damage costs.

    python benchmarks/damage.py NEWS.jsonl[.gz] [--model FOLDER]

NEWS has an article a line, with its clean text under `text`. Times are CPU times.
"""

import argparse
import json
import re
import time
from collections.abc import Iterable, Sequence

import negfocus
from negfocus.corpora.lines import read_records
from negfocus.negation import CUE_KINDS, Negation
from negfocus.text.cues import may_negate
from negfocus.text.language import without_foreign
from negfocus.text.repair import repair
from negfocus.text.sentences import split_sentences

DAMAGE = (" ' ", " '", " ", "", "â€™", "&#39;", "&amp;#8217;", " #39;")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("news")
    parser.add_argument("--model")
    arguments = parser.parse_args()
    texts = [json.loads(line)["text"] for _, line in read_records(arguments.news)]
    model = negfocus.load(arguments.model)
    model.annotate(texts[:10])

    started = time.process_time()
    clean = foci(model.annotate(texts), texts)
    whole = time.process_time() - started
    sentences = [one for text in texts for span in split_sentences(text) if may_negate(one := span.of(text), CUE_KINDS)]
    started = time.process_time()
    changed = sum(repair(text).changed for text in texts)
    for sentence in sentences:
        may_negate(without_foreign(sentence), CUE_KINDS)
    cost = time.process_time() - started
    print(f"{len(clean)} negations in {len(texts)} texts, of which repair changes {changed}")
    print(f"Repair and the test of language add {cost / (whole - cost):.1%} to the time")

    for damage in DAMAGE:
        damaged = [re.sub("['’]", damage, text) for text in texts]
        found = foci(model.annotate(damaged), damaged, damage)
        kept = clean.keys() & found.keys()
        same = sum(clean[verb] == found[verb] for verb in kept)
        shares = f"found {len(kept) / len(clean):.1%}, with the same focus {same / len(clean):.1%}"
        print(f"{f'didn{damage}t':<20}{shares}, {len(found) - len(kept)} new")


def foci(results: Iterable[Sequence[Negation]], texts: list[str], damage: str = "") -> dict[tuple[int, int], str]:
    """Each negation's focus, by its text and its verb's place. Both count letters and digits only."""

    def letters(text: str) -> str:
        return re.sub(r"\W", "", text.replace(damage, "") if damage.strip(" '") else text)

    return {
        (number, len(letters(texts[number][: one.sentence_start + one.verb_end]))): letters(one.focus_text)
        for number, negations in enumerate(results)
        for one in negations
    }


if __name__ == "__main__":
    main()
