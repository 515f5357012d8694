"""Time and peak memory of `negfocus annotate` on one large file, on ten times as much, and on 50,000 tiny files.

python benchmarks/scale.py ARTICLES.jsonl.gz
"""

import argparse
import gzip
import json
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pyarrow.parquet as pq


def write_copies(articles: list[str], copies: int, path: Path) -> Path:
    """A repeated sentence is analysed once, so each copy has its own white space after every cue."""
    with gzip.open(path, "wt", encoding="utf-8", compresslevel=1) as file:
        for copy in range(copies):
            gap = f"{copy:b}".replace("0", " ").replace("1", "\t")
            for text in articles:
                file.write(json.dumps({"text": re.sub(r"(not|n['’]t|never|nor|longer) ", rf"\1{gap}", text)}) + "\n")
    return path


def write_tiny_files(folder: Path, count: int) -> Path:
    for number in range(count):
        (path := folder / f"{number // 1000}" / f"{number}.txt").parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"Ferry {number} {'sailed' if number % 9 else 'did not sail'} on time today.")
    return folder


def measure(name: str, news: Path, out: Path) -> None:
    start, peaks = time.perf_counter(), {"worker": 0, "flow": 0}
    command = [Path(sys.executable).with_name("negfocus"), "annotate", news, "--out", out]
    flow = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while flow.poll() is None:
        with suppress(psutil.Error):
            workers = [child for child in flow.children() if "spawn_main" in " ".join(child.cmdline())]
            for kind, process in [("flow", flow), *(("worker", worker) for worker in workers)]:
                peaks[kind] = max(peaks[kind], process.memory_info().rss)
        time.sleep(0.2)
    seconds = time.perf_counter() - start
    if flow.returncode:
        sys.exit(f"{name} failed")
    run = max(pq.read_table(out / "runs").to_pylist(), key=lambda row: row["started"])
    counts = " | ".join(f"{run[column]:,}" for column in ("words", "negations", "shards"))
    print(
        f"| {name} | {counts} | {seconds:.0f} | {peaks['worker'] / 1e6:.0f} | {peaks['flow'] / 1e6:.0f} |", flush=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("articles", type=Path)
    parser.add_argument("--copies", type=int, default=4, help="of the articles in the smaller file")
    options = parser.parse_args()
    articles = [json.loads(line)["text"] for line in gzip.decompress(options.articles.read_bytes()).splitlines()]
    print("| Input | Words | Negations | Shards | Seconds | Worker MB | Flow MB |\n" + "|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, copies in {"One gzip file": options.copies, "Ten times as much": 10 * options.copies}.items():
            measure(name, write_copies(articles, copies, folder / f"{copies}.jsonl.gz"), folder / f"out-{copies}")
        tiny = write_tiny_files(folder / "tiny", 50_000)
        measure("50,000 tiny files", tiny, folder / "out-tiny")
        measure("The same, with nothing new", tiny, folder / "out-tiny")


if __name__ == "__main__":
    main()
