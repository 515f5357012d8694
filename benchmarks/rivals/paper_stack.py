"""The speed of the paper's stack: BERT SRL for the negated verb, ELMo, and the scope and focus BiLSTM-CRFs.

.venv-allennlp/bin/python benchmarks/rivals/paper_stack.py SENTENCES.jsonl --cores 2 --seconds 30

A line is {"words": [...], "verb": PLACE}. The sizes are real and the weights random. The stack is given the negated
verbs, and has no context networks, as in the paper's best system. The whole file is cut into batches of like length,
of which a seeded sample is run. The time for a word is then scaled to the file's mean length.
"""

import argparse
import json
import random
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

from cores import on_cores
from random_elmo import write_weights

Frame = tuple[list[str], int]
BATCH_WORDS = 1000
# The shipped encoder has the vocabulary of bert-base-uncased, so nothing is downloaded.
TOKENIZER = Path(__file__).parents[2] / "negfocus/model/shipped/tokenizer.json"
ELMO = {  # elmo_2x4096_512_2048cnn_2xhighway_options.json
    "lstm": {
        "use_skip_connections": True,
        "projection_dim": 512,
        "dim": 4096,
        "n_layers": 2,
        "cell_clip": 3,
        "proj_clip": 3,
    },
    "char_cnn": {
        "activation": "relu",
        "filters": [[1, 32], [2, 32], [3, 64], [4, 128], [5, 256], [6, 512], [7, 1024]],
        "n_highway": 2,
        "embedding": {"dim": 16},
        "n_characters": 262,
        "max_characters_per_token": 50,
    },
}


def write_files(folder: Path) -> None:
    (folder / "options.json").write_text(json.dumps(ELMO))
    write_weights(folder / "options.json", folder / "weights.hdf5")
    pieces = json.loads(TOKENIZER.read_bytes())["model"]["vocab"]
    (bert := folder / "bert-base-uncased").mkdir()
    (bert / "vocab.txt").write_text("\n".join(sorted(pieces, key=pieces.get)), encoding="utf-8")
    (bert / "config.json").write_text(json.dumps({"model_type": "bert"}))  # whose defaults are BERT-base's


def load(folder: Path) -> Any:
    from paper_networks import Stack  # only in the processes that are measured

    return Stack(folder)


def batches_of(frames: list[Frame]) -> list[list[Frame]]:
    batches: list[list[Frame]] = [[]]
    for frame in sorted(frames, key=lambda frame: (len(frame[0]), frame)):
        if batches[-1] and (len(batches[-1]) + 1) * len(frame[0]) > BATCH_WORDS:
            batches.append([])
        batches[-1].append(frame)
    random.Random(0).shuffle(batches)
    return batches


def work(seconds: float, stack: Any, batches: list[list[Frame]]) -> dict[str, float]:
    """Each stage's seconds for a word."""
    stack.run(batches[0][:2])
    stages, words, done, began = Counter(), 0, 0, time.perf_counter()
    while not done or (time.perf_counter() - began) * (1 + 0.5 / done) < seconds:
        stages.update(stack.run(batch := batches[done % len(batches)]))
        words, done = words + sum(len(own) for own, _ in batch), done + 1
    return {name: spent / words for name, spent in stages.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sentences", type=Path)
    parser.add_argument("--cores", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=30)
    options = parser.parse_args()
    lines = options.sentences.read_bytes().splitlines()
    if not (frames := [(line["words"], line["verb"]) for line in map(json.loads, filter(bytes.strip, lines))]):
        parser.error(f"{options.sentences} holds no sentence")
    batches, length = batches_of(frames), sum(len(words) for words, _ in frames) / len(frames)
    shares = [batches[core :: options.cores] or batches for core in range(options.cores)]
    with tempfile.TemporaryDirectory(prefix="negfocus-") as folder:
        write_files(Path(folder))
        outcome = on_cores(partial(load, Path(folder)), partial(work, options.seconds), shares)
    cores = outcome.results
    figures = {
        "negations_per_second": round(sum(1 / (length * sum(stages.values())) for stages in cores), 2),
        "startup_seconds": outcome.startup_seconds,
        "peak_mb": outcome.peak_mb,
        # Milliseconds of one core for a negation.
        "stages": {name: round(1000 * length * sum(own[name] for own in cores) / len(cores), 1) for name in cores[0]},
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
