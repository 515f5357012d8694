"""Times `negfocus query`, `export` and `report` on a large synthetic dataset.

    python benchmarks/querying.py FOLDER [--rows 10000000]

The dataset is built in FOLDER, or reused if it is there. Each figure is for the whole command, start-up included.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import accumulate
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from negfocus_storage.dataset.layout import PAIR
from negfocus_storage.index.embedded import with_index
from negfocus_storage.parquet import to_parquet
from negfocus_storage.schema import SCHEMAS

SHARD_NEGATIONS, SHARD_DOCUMENTS = 14_000, 4_000  # what 16 MB of news gives
COPIES = 0.3  # of the articles
VERBS = "be have know want say make go give get take comment respond see disclose expect pay believe allow".split()
FOCUS_ROLES = {"ARG1": 40, "V": 22, "ARG2": 17, "ARGM-TMP": 8, "ARGM-MNR": 5, "ARG0": 4, "ARGM-ADV": 3, "ARGM-LOC": 1}
KINDS = {None: 35, "open": 28, "restricted": 14, "antonym": 9, "temporal": 7, "scalar": 5, "contrast": 2}
FIELDS = ["outlet", "section", "author"]
COUNT = "SELECT focus_role, count(*) FROM negations GROUP BY ALL"
MONTH = ["--since", "2025-03", "--until", "2025-03"]
QUERIES = {
    "verb, first rows": ["--verb", "disclose"],
    "search, first rows": ["--search", "police"],
    "field, first rows": ["--where", "outlet=Gazette"],
    "without copies, first rows with their outlets": ["--unique"],
    "verb, counted": [COUNT, "--verb", "disclose"],
    "speaker, counted": [COUNT, "--speaker", "police"],
    "subject, counted": [COUNT, "--subject", "police"],
    "field, counted": [COUNT, "--where", "outlet=Gazette"],
    "verb without copies, counted": [COUNT, "--verb", "disclose", "--unique"],
    "search in a month without copies, counted": [COUNT, "--search", "police", *MONTH, "--unique"],
    "search, counted": [COUNT, "--search", "police"],
    "search without copies, counted": [COUNT, "--search", "police", "--unique"],
    "commonest word without copies, counted": [COUNT, "--search", "said", "--unique"],
    "field without copies, counted": [COUNT, "--where", "outlet=Gazette", "--unique"],
    "without copies, counted": [COUNT, "--unique"],
    "last night without copies, first rows": ["--new-since", "last", "--unique"],
    "search without copies, first rows": ["--search", "police", "--unique"],
    "phrase and word's start without copies, counted": [COUNT, "--search", '"did not" poli*', "--unique"],
    "search and field without copies, first rows": ["--search", "police", "--where", "outlet=Gazette", "--unique"],
    "rare word, all rows as CSV": ["--columns", "published,speaker,sentence", "--format", "csv", "--search", "okafor"],
    "rare word, all rows and columns as CSV": ["--format", "csv", "--search", "okafor"],
    "verb, role and confidence, all rows as CSV": [
        *("--columns", "published,sentence,affirmative", "--format", "csv"),
        *("--verb", "disclose", "--focus-role", "when", "--min-confidence", "0.8"),
    ],
}


class Language:
    """Made-up words with Zipf's frequencies, which compress about as badly as English does."""

    def __init__(self) -> None:
        self.random = random.Random(0)
        letters, shares = "etaoinshrdlcumwfgypbvk", range(24, 2, -1)
        lengths = (2 + min(rank.bit_length() // 2, 6) + rank % 2 for rank in range(30_000))
        self.words = ["".join(self.random.choices(letters, shares, k=length)) for length in lengths]
        # In about one sentence of 5, of 110 and of 14,000.
        self.words[8], self.words[200], self.words[25_000] = "said", "police", "okafor"
        self.verbs = VERBS + self.words[1000:3000]
        self.ranks = list(accumulate(1 / rank for rank in range(1, len(self.words) + 1)))
        self.verb_ranks = list(accumulate(rank**-1.2 for rank in range(1, len(self.verbs) + 1)))

    def phrase(self, shortest: int, longest: int) -> str:
        count = self.random.randint(shortest, longest)
        return " ".join(self.random.choices(self.words, cum_weights=self.ranks, k=count))

    def pick(self, shares: dict[Any, int]) -> Any:
        return self.random.choices(list(shares), list(shares.values()))[0]

    def negation(self) -> dict[str, Any]:
        [verb] = self.random.choices(self.verbs, cum_weights=self.verb_ranks)
        focus_role, kind = self.pick(FOCUS_ROLES), self.pick(KINDS)
        parts = {"before": self.phrase(1, 10), "ARG0": self.phrase(1, 4), "do": "did", "cue": "not", "V": verb}
        parts["ARG1"] = self.phrase(1, 9)
        parts.setdefault(focus_role, self.phrase(2, 5))
        parts["after"] = self.phrase(1, 11)
        starts = accumulate((len(text) + 1 for text in parts.values()), initial=0)
        at = {name: {"start": s, "end": s + len(parts[name])} for name, s in zip(parts, starts, strict=False)}
        sentence = " ".join(parts.values()) + "."
        scope = [(at["ARG0"]["start"], at["do"]["end"]), (at["V"]["start"], at["after"]["start"] - 1)]
        return {
            "sentence": sentence,
            "sentence_start": self.random.randrange(4000),
            "cue": "not",
            "cue_start": at["cue"]["start"],
            "cue_end": at["cue"]["end"],
            "verb": verb,
            "verb_lemma": verb,
            "verb_start": at["V"]["start"],
            "verb_end": at["V"]["end"],
            "roles": [{"label": name, "text": parts[name], **at[name]} for name in parts if name.startswith("ARG")],
            "scope": [{"start": start, "end": end} for start, end in scope],
            "scope_text": " ".join(sentence[start:end] for start, end in scope),
            "focus": [at[focus_role]],
            "focus_text": parts[focus_role],
            "focus_role": focus_role,
            "focus_confidence": self.random.betavariate(5, 2),
            "mood": self.pick({"assert": 88, "conditional": 5, "nonfinite": 4, "question": 2, "imperative": 1}),
            "affirmative": kind and f"{parts['ARG0']} {verb} something, but not {parts[focus_role]}.",
            "affirmative_kind": kind,
            "subject": parts["ARG0"],
            "cue_kind": self.pick({"verbal": 70, "argument": 16, "lexical": 8, "approximate": 3, "preposition": 3}),
            "speaker": self.phrase(1, 3) if self.random.random() < 0.5 else None,
            "before": self.phrase(8, 32) + ".",
            "after": self.phrase(8, 32) + ".",
        }


def build(folder: Path, rows: int) -> None:
    """A file for each night. Its stories draw on one pool of sentences, so it is as varied as a real one."""
    language, numbers = Language(), np.random.default_rng(0)
    pool = pa.Table.from_pylist([language.negation() for _ in range(4 * SHARD_NEGATIONS)])
    titles = pa.array([language.phrase(6, 12) for _ in range(4 * SHARD_DOCUMENTS)])
    outlets, words = np.array(["Post", "Gazette", *language.words[500:800]]), np.array(language.words)
    size, runs, stories = SHARD_DOCUMENTS, list[dict[str, Any]](), list[tuple[str, NDArray[np.int64]]]()

    def ids(count: int, letters: int = 32) -> pa.Array:
        return pa.array(np.frombuffer(numbers.bytes(letters // 2 * count).hex().encode(), f"S{letters}")).cast("string")

    def write(table: str, columns: dict[str, Any], count: int) -> None:
        full = {field.name: columns.get(field.name, pa.nulls(count, field.type)) for field in SCHEMAS[table]}
        (folder / table).mkdir(parents=True, exist_ok=True)
        content = to_parquet(pa.table(full, SCHEMAS[table]))
        content = with_index(content, table) if table in PAIR else content
        (folder / table / f"part-{len(runs):06d}.parquet").write_bytes(content)

    while (left := rows - sum(run["negations"] for run in runs)) > 0:
        # A copy is of tonight's story or of last night's, and lacks one of its sentences in twenty.
        new = int(size * (1 - COPIES))
        drawn = numbers.permutation(len(pool))[: new * SHARD_NEGATIONS // size]
        own = np.split(drawn, np.sort(numbers.integers(len(drawn), size=new - 1)))
        stories = [*zip(ids(new).to_pylist(), own, strict=True), *stories[:new]]
        on_the_wire = numbers.permutation(len(stories))[: size // 8]
        told = [stories[one] for one in numbers.permutation([*range(new), *numbers.choice(on_the_wire, size - new)])]
        sentences = [own[numbers.random(len(own)) > 0.05] for _, own in told]
        owners = np.repeat(np.arange(size), list(map(len, sentences)))[:left]
        title, day = titles.take(numbers.permutation(len(titles))[:size]), np.datetime64("2024-07-01") + len(runs)
        outlet = pa.array(outlets[numbers.zipf(1.3, size) % len(outlets)])
        labels = np.stack([outlet, numbers.choice(words[100:112], size), numbers.choice(words, size)])
        article = {
            "document_key": ids(size),
            "doc_id": ids(size, 12),
            "source": pa.repeat(f"news/{day}.jsonl.gz", size),
            "title": title,
            "url": pc.binary_join_element_wise(
                "https://", outlet, ".example.org/", pc.replace_substring(title, " ", "-"), ""
            ),
            "meta": pa.MapArray.from_arrays(range(0, 3 * size + 1, 3), FIELDS * size, labels.T.ravel().tolist()),
            "published": pa.array(day - numbers.integers(3, size=size)),
            "model_version": pa.repeat("synthetic", size),
            "run_id": pa.repeat(f"night-{day}", size),
        }
        lengths = numbers.integers(100, 1200, size)
        counts = {"words": lengths, "sentences": lengths // 22, "negations": np.bincount(owners, minlength=size)}
        marks = {"text_hash": ids(size), "fingerprint": ids(size, 128), "story": [story for story, _ in told]}
        write("documents", article | counts | marks, size)
        found = pool.take(np.concatenate(sentences)[:left])
        negations = {name: found[name] for name in found.column_names} | {"negation_id": ids(len(found))}
        write("negations", negations | {name: column.take(owners) for name, column in article.items()}, len(found))
        reject = {"source": article["source"][:20], "kind": ["language"] * 20, "reason": ["Not English."] * 20}
        write("rejects", reject, 20)
        runs.append({"run_id": f"night-{day}", "started": day.astype("datetime64[us]").item(), "negations": len(found)})
    write("runs", {name: [run[name] for run in runs] for name in runs[0]}, len(runs))  # last, to mark a whole dataset


def measure(name: str, arguments: list[str | Path], repeats: int) -> None:
    seconds, busy, peak = [], [], 0
    for _ in range(repeats):
        start = time.perf_counter()
        command = subprocess.Popen([Path(sys.executable).with_name("negfocus"), *arguments], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(command.pid, 0)
        if status:
            sys.exit(f"{name} failed")
        seconds.append(time.perf_counter() - start)
        busy.append(usage.ru_utime + usage.ru_stime)
        peak = max(peak, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
    print(f"| {name} | {median(seconds):.1f} | {median(busy):.1f} | {peak / 1e6:.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--repeats", type=int, default=3, help="the median is printed")
    parser.add_argument("--only-queries", action="store_true", help="leave out the reports and the spreadsheet")
    options = parser.parse_args()
    dataset = options.folder / f"{options.rows}-rows"
    if not (dataset / "runs").is_dir():
        # Apart from this process, whose peak memory a command that it starts would inherit as its own.
        with ProcessPoolExecutor(1) as builder:
            builder.submit(build, dataset, options.rows).result()
    size = sum(path.stat().st_size for path in dataset.rglob("*.parquet"))
    print(f"{options.rows:,} negations, {size / 1e9:.2f} GB, {os.cpu_count()} cores\n")
    print("| Command | Seconds | CPU seconds | Peak MB |\n|---|---|---|---|")
    for name, arguments in QUERIES.items():
        measure(f"query: {name}", ["query", dataset, *arguments], options.repeats)
    if options.only_queries:
        return
    with tempfile.TemporaryDirectory() as scratch:
        page = Path(scratch) / "report.html"
        asked = ["--search", "police", *MONTH, "--unique"]
        sheet = ["--out", str(page.with_suffix(".xlsx"))]
        measure("spreadsheet of a search in a month", ["export", dataset, *sheet, *asked], options.repeats)
        measure("report of a search in a month", ["report", dataset, "--out", page, *asked], options.repeats)
        measure("report", ["report", dataset, "--out", page], options.repeats)
        print(f"\nThe page is {page.stat().st_size / 1e6:.1f} MB.")


if __name__ == "__main__":
    main()
