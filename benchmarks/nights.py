"""Times a night of 1,000 new articles on an empty dataset and on one of ten million.

    python benchmarks/nights.py FOLDER [--articles 10000000] [--nights 3]

The large dataset is built in FOLDER, or reused if it is there. It takes 2.5 GB. Its articles have every column, but
no negations: a night opens only the one file of `negations` that it adds to.
"""

import argparse
import json
import os
import random
import tempfile
import uuid
from pathlib import Path
from statistics import median

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from commands import annotate

from negfocus_storage.dataset.layout import INPUTS, SEEN, TABLES, prepare
from negfocus_storage.dataset.runs import Run
from negfocus_storage.dataset.store import open_store

NIGHT, PART, PARTS_AT_ONCE = 1000, 5000, 10
NOUNS = "bank clinic council court farm ferry hotel library mayor mill museum plant railway school union".split()
numbers = np.random.default_rng()


def digits(rows: int, length: int) -> pa.Array:
    letters = pa.py_buffer(numbers.bytes(rows * length // 2).hex().encode())
    return pa.FixedSizeBinaryArray.from_buffers(pa.binary(length), rows, [None, letters]).cast(pa.string())


def joined(*parts: str | pa.Array | np.ndarray) -> pa.Array:
    return pc.binary_join_element_wise(
        *(one if isinstance(one, str) else pc.cast(one, pa.string()) for one in parts), ""
    )


def table(name: str, **columns: object) -> pa.Table:
    rows = len(next(iter(columns.values())))
    return pa.table({field.name: columns.get(field.name, pa.nulls(rows)) for field in TABLES[name]}).cast(TABLES[name])


def documents(first: int) -> pa.Table:
    number, text_hash = np.arange(first, first + PART), digits(PART, 32)
    return table(
        "documents",
        document_key=digits(PART, 32),
        doc_id=joined("wire-", digits(PART, 16)),
        source=joined("/srv/news/", number // NIGHT, ".jsonl"),
        place=joined("line ", number % NIGHT),
        title=digits(PART, 40),
        url=joined("https://news.example.org/world/2026/", digits(PART, 48)),
        text_hash=text_hash,
        story=text_hash,
        fingerprint=digits(PART, 128),
        bands=pa.FixedSizeListArray.from_arrays(numbers.integers(-(2**31), 2**31, 8 * PART, np.int32), 8),
        other_keys=pa.array([[]] * PART),
        words=numbers.integers(100, 1500, PART),
        negations=np.zeros(PART, int),
        model_version=["earlier"] * PART,
    )


def build(folder: Path, articles: int) -> None:
    with open_store(prepare(str(folder)), Run("built", str(folder), "{}")) as store:
        for start in range(0, articles // PART, PARTS_AT_ONCE):
            parts = {part: documents(part * PART) for part in range(start, start + PARTS_AT_ONCE)}
            rows, name = pa.concat_tables(parts.values()), f"part-{start:06}.parquet"
            with store.transaction() as (transaction, _):
                for part, own in parts.items():
                    transaction.put(f"documents/part-{part:06}.parquet", own)
                    transaction.put(f"negations/part-{part:06}.parquet", TABLES["negations"].empty_table())
                seen = {column: rows[column] for column in ("source", "place", "document_key")}
                transaction.put(f"{SEEN}/{name}", table(SEEN, **seen, when=np.zeros(len(rows))))
                sources = rows["source"].unique().to_pylist()
                store.inputs.change(transaction, [{"source": source, "stamp": "1 1"} for source in sources])


def new_night(folder: Path) -> Path:
    """Each article has 20 sentences, of which one is negated. The less the model has to do, the harder the test."""

    def sentence(verb: str) -> str:
        return f"The {random.choice(NOUNS)} {verb} the {random.choice(NOUNS)} on day {random.randrange(10**6)}."

    with (path := folder / f"{uuid.uuid4().hex}.jsonl").open("w") as file:
        for name in (uuid.uuid4().hex for _ in range(NIGHT)):
            text = " ".join(map(sentence, ["will not pay", *["has paid"] * 19]))
            print(json.dumps({"id": name, "url": f"https://news.example.org/{name}", "text": text}), file=file)
    return path


def measured(news: Path, out: Path) -> tuple[float, float, float]:
    """Seconds, seconds of CPU in all of the command's processes, and the flow's peak MB."""
    before, run = os.times(), annotate(news, out)
    return run.seconds, sum(os.times()[2:4]) - sum(before[2:4]), run.flow_mb


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--articles", type=int, default=10_000_000)
    parser.add_argument("--nights", type=int, default=3)
    arguments = parser.parse_args()
    if not (arguments.folder / INPUTS).exists():
        build(arguments.folder, arguments.articles)
    with tempfile.TemporaryDirectory() as scratch:
        nights = [new_night(Path(scratch)) for _ in range(arguments.nights)]
        # In turns, so that both meet the same load on the machine.
        pairs = [(measured(night, night.with_suffix(".out")), measured(night, arguments.folder)) for night in nights]
    print("| Dataset | Seconds, median | Seconds of CPU, median | Peak MB in the flow |\n" + "|---" * 4 + "|")
    for name, own in zip(("Empty", f"{arguments.articles:,} articles"), zip(*pairs, strict=True), strict=True):
        seconds, cpu, megabytes = zip(*own, strict=True)
        print(f"| {name} | {median(seconds):.0f} | {median(cpu):.0f} | {max(megabytes):.0f} |")


if __name__ == "__main__":
    main()
