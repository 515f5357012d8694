"""negfocus beside the machine's limit, the paper's stack and parser rules, on the same articles and the same cores.

ARTICLES has an article a line, with its text under `text`. Without it, the package's written sentences stand in,
which all hold a negation and so say nothing of words a second in news. docs/performance.md gives the method.
"""

import argparse
import gzip
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import Any

import pyarrow.parquet as pq
from commands import Measured, annotate, explain_seconds
from dask.system import CPU_COUNT
from limit import pieces_per_second

from negfocus.corpora import PACKAGED
from negfocus.corpora.labels import read_labels
from negfocus.corpora.lines import read_records
from negfocus.errors import NegfocusError
from negfocus.scoring.negations import MEASURES, score_model
from negfocus.text.cues import may_negate
from negfocus.text.sentences import split_sentences
from negfocus.text.words import split_words
from negfocus_storage.registry import ModelRef, Registry

ROOT = Path(__file__).parents[1]
_SENTENCES = 4  # in a stand-in article
_ONE_SENTENCE = ["The ferry did not sail."]
_CUE = re.compile(r"( ?)(\S*(?:not|n['’]t|never|nor|neither|longer)\b\S*)( ?)", re.IGNORECASE)


def distinct_copies(articles: Sequence[str], copies: int) -> list[str]:
    """A repeated sentence is analysed once, so every article gets its own white space around each cue."""
    gaps = (f"{number:b}".replace("0", " ").replace("1", "\t") for number in range(copies * len(articles)))
    return [
        _CUE.sub(lambda found, gap=gap: (found[1] and f" {gap}") + found[2] + (found[3] and f" {gap}"), text)
        for gap, text in zip(gaps, [*articles] * copies, strict=True)
    ]


def write_lines(path: Path, records: Sequence[dict[str, Any]]) -> Path:
    content = "".join(json.dumps(record) + "\n" for record in records).encode()
    path.write_bytes(gzip.compress(content, 1) if path.suffix == ".gz" else content)
    return path


def run_flow(texts: Sequence[str], home: Path, workers: int, options: Sequence[str]) -> Measured:
    home.mkdir()
    news = write_lines(home / "news.jsonl.gz", [{"text": text} for text in texts])
    return annotate(news, home / "out", "--workers", workers, *options)


def rival(environment: str, target: str, script: str, *arguments: object) -> dict[str, Any] | None:
    if not (python := ROOT / environment / "bin" / "python").exists():
        print(f"Leaving out {script}, which needs `make {target}`.", file=sys.stderr)
        return None
    command = [python, ROOT / "benchmarks" / "rivals" / script, *map(str, arguments)]
    return dict(json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.splitlines()[-1]))


def rate(less: Measured, more: Measured) -> float:
    """Negations a second between two runs, which leaves the fixed cost out."""
    return float((more.run["negations"] - less.run["negations"]) / (more.seconds - less.seconds))


def read_texts(path: Path | None) -> Iterable[str]:
    if path:
        return (json.loads(line)["text"] for _, line in read_records(str(path)))
    written = [text for file in sorted(PACKAGED.glob("written-?.jsonl.gz")) for text in read_texts(file)]
    return [" ".join(written[start : start + _SENTENCES]) for start in range(0, len(written), _SENTENCES)]


def first_words(texts: Iterable[str], words: int) -> Iterator[str]:
    """Whole texts, until they hold this many words."""
    for text in texts:
        yield text
        if (words := words - len(text.split())) <= 0:
            return


def frames_of(dataset: Path) -> list[dict[str, Any]]:
    """The negated verbs that a run found, as the paper's stack takes them."""
    rows = pq.read_table(dataset / "negations", columns=["sentence", "verb_start"]).to_pylist()
    return [
        {"words": [word.form for word in words], "verb": sum(word.end <= row["verb_start"] for word in words)}
        for row in rows
        for words in [split_words(row["sentence"])]
    ]


def report(model: ModelRef, options: argparse.Namespace, folder: Path) -> None:
    articles = list(first_words(read_texts(options.articles), options.words))
    once, device, cores = distinct_copies(articles, 1), options.device, options.cores
    every_cue = ["--model", options.model, "--device", device]
    flags = [*every_cue, "--cues", "verbal"]

    fixed = run_flow(_ONE_SENTENCE, folder / "fixed", cores, flags)
    small = run_flow(once, folder / "once", cores, flags)
    if not (frames := frames_of(folder / "once" / "out")):
        raise NegfocusError(f"{options.articles} holds no verbal negation, so there is nothing to time.")
    with model.folder() as files:
        before = pieces_per_second(files, device, cores)
        large = run_flow(distinct_copies(articles, 10), folder / "ten-times", cores, flags)
        after = pieces_per_second(files, device, cores)
    sentences = [one for text in once for span in split_sentences(text) if may_negate(one := span.of(text))]
    given = write_lines(folder / "sentences", [{"sentence": " ".join(one.split())} for one in sentences])
    rules = rival(
        ".venv-spacy", "benchmark-spacy", "parser_rules.py", given, "--cores", cores, "--labels", options.labels
    )
    given = write_lines(folder / "frames", frames)
    paper = rival(".venv-allennlp", "allennlp", "paper_stack.py", given, "--cores", cores, "--seconds", 15)
    whole = run_flow(distinct_copies(articles, 2), folder / "every-cue", cores, every_cue)
    alone = run_flow(once, folder / "alone", 1, flags)
    fixed_alone = run_flow(_ONE_SENTENCE, folder / "fixed-alone", 1, flags)
    labels = list(read_labels(str(options.labels)))
    scores, plain = (score_model(model.load(one).annotator, labels).scores() for one in (device, "cpu-float"))

    steady, words = rate(small, large), small.run["words"] / small.run["negations"]
    pieces = model.parser().parse(once, "verbal").arrays.sizes.sum() / len(frames)
    rows = [
        ("negfocus", steady, f"{fixed.seconds:.1f}", f"{large.total_mb:,.0f}", scores["focus_end_to_end"]),
        ("The limit", (before + after) / 2 / pieces, "", "", ""),
    ]
    for name, own in {"The paper's stack": paper, "Parser rules": rules}.items():
        if own:
            focus = own.get("focus_end_to_end", "")
            rows.append((name, own["negations_per_second"], own["startup_seconds"], f"{own['peak_mb']:,}", focus))
    print(f"Model {model.version} on {device}, {cores} cores, {len(articles):,} articles, {len(frames):,} negations\n")
    print("| | Negations/s | Words/s | negfocus ÷ this | Start-up, s | Peak MB | Focus, % |\n" + "|---" * 7 + "|")
    for name, speed, start, peak, focus in rows:
        cells = f"{speed:,.1f} | {speed * words:,.0f} | {steady / speed:.2f} | {start} | {peak} | {focus}"
        print(f"| {name} | {cells} |")
    print(f"\nWith every kind of cue: {whole.run['words'] / (whole.seconds - fixed.seconds):,.0f} words a second")
    stages = {
        name: 1000 * large.run[f"{name}_seconds"] / large.run["negations"] for name in ("parse", "infer", "write")
    }
    print("\nMilliseconds of a worker for a negation:", ", ".join(f"{name} {ms:.2f}" for name, ms in stages.items()))
    print("The same for the paper's stack:", paper and paper["stages"])
    print(f"The limit before and after the large run: {before:,.0f} and {after:,.0f} word pieces a second")
    for name, one in {"The articles once": small, "Ten times": large}.items():
        print(f"{name}: {one.seconds:.1f} s, {one.worker_mb:.0f} MB in a worker, {one.flow_mb:.0f} MB in the flow")
    print(f"{cores} workers against one: {steady / rate(fixed_alone, alone):.2f}")
    print(f"negfocus explain: {median(explain_seconds('--model', options.model) for _ in range(3)):.2f} s")
    print(
        "Tuned against plain float:",
        ", ".join(f"{name} {scores[name]} / {plain[name]}" for name in MEASURES if name in scores),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("articles", nargs="?", type=Path)
    parser.add_argument("--labels", type=Path, default=PACKAGED / "written-held-out.jsonl.gz")
    parser.add_argument("--words", type=int, default=300_000, help="how much of ARTICLES to take")
    parser.add_argument("--model", default="shipped")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu", help="for negfocus and the limit")
    parser.add_argument("--cores", type=int, default=CPU_COUNT)
    options = parser.parse_args()
    for path in (path for path in (options.articles, options.labels) if path and not path.is_file()):
        parser.error(f'{path} does not exist. Name your own: make benchmark ARGS="ARTICLES --labels LABELS"')
    try:
        with tempfile.TemporaryDirectory() as scratch:
            report(Registry().choose(options.model), options, Path(scratch))
    except NegfocusError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
