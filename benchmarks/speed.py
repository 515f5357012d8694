"""negfocus beside its encoder alone, the paper's stack and parser rules, on the same articles and the same cores.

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
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import Any

from commands import Measured, annotate, explain_seconds
from dask.system import CPU_COUNT
from limit import encoder_alone

from negfocus.corpora import PACKAGED
from negfocus.corpora.labels import read_labels
from negfocus.corpora.lines import read_records
from negfocus.errors import NegfocusError
from negfocus.scoring.negations import MEASURES, score_model
from negfocus.text.cues import may_negate
from negfocus.text.passages import passage_of
from negfocus.text.sentences import split_sentences
from negfocus_storage.registry import ModelRef, Registry

ROOT = Path(__file__).parents[1]
_SENTENCES = 4  # in a stand-in article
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


def run_flow(texts: Sequence[str], folder: Path, workers: int, options: Sequence[str]) -> Measured:
    home = Path(tempfile.mkdtemp(dir=folder))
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


def read_texts(path: Path | None) -> list[str]:
    if path:
        return [json.loads(line)["text"] for _, line in read_records(str(path))]
    written = [text for file in sorted(PACKAGED.glob("written-?.jsonl.gz")) for text in read_texts(file)]
    return [" ".join(written[start : start + _SENTENCES]) for start in range(0, len(written), _SENTENCES)]


def report(model: ModelRef, options: argparse.Namespace, folder: Path) -> None:
    articles = read_texts(options.articles)
    once, device, cores = distinct_copies(articles, 1), options.device, options.cores
    sentences = [one for text in once for span in split_sentences(text) if may_negate(one := span.of(text))]
    tuned = model.load(device).annotator
    frames = [one for analyses in tuned.analyse(list(map(passage_of, sentences)), "verbal") for one in analyses]
    every_cue, processes = ["--model", options.model, "--device", device], cores if device == "cpu" else 1
    flags = [*every_cue, "--cues", "verbal"]

    fixed = run_flow(["The ferry did not sail."], folder, cores, flags)
    small = run_flow(once, folder, cores, flags)
    before, limit = encoder_alone(model, device, sentences, processes)
    large = run_flow(distinct_copies(articles, 10), folder, cores, flags)
    after, _ = encoder_alone(model, device, sentences, processes)
    whole = run_flow(distinct_copies(articles, 5), folder, cores, every_cue)
    alone = run_flow(distinct_copies(articles, 3), folder, 1, flags)
    fixed_alone = run_flow(["The ferry did not sail."], folder, 1, flags)
    given = write_lines(folder / "frames", [{"words": [w.form for w in one.words], "verb": one.verb} for one in frames])
    paper = rival(".venv-allennlp", "allennlp", "paper_stack.py", given, "--cores", cores, "--seconds", 30)
    given = write_lines(folder / "sentences", [{"sentence": " ".join(one.split())} for one in sentences])
    rules = rival(
        ".venv-spacy", "benchmark-spacy", "parser_rules.py", given, "--cores", cores, "--labels", options.labels
    )
    labels = list(read_labels(str(options.labels)))
    scores, plain = (score_model(one, labels).scores() for one in (tuned, model.load("cpu-float").annotator))

    steady, words = rate(small, large), small.run["words"] / small.run["negations"]
    ceiling = (before + after) / 2 * len(frames) / len(sentences)
    rows = [
        ("negfocus", steady, fixed.seconds, large.total_mb, scores["focus_end_to_end"]),
        ("The limit", ceiling, limit.startup_seconds, limit.peak_mb, ""),
    ]
    for name, own in {"The paper's stack": paper, "Parser rules": rules}.items():
        if own:
            focus = own.get("focus_end_to_end", "")
            rows.append((name, own["negations_per_second"], own["startup_seconds"], own["peak_mb"], focus))
    print(f"Model {model.version} on {device}, {cores} cores, {len(articles):,} articles, {len(frames):,} negations\n")
    print("| | Negations/s | Words/s | negfocus ÷ this | Start-up, s | Peak MB | Focus, % |\n" + "|---" * 7 + "|")
    for name, speed, start, peak, focus in rows:
        cells = f"{speed:,.1f} | {speed * words:,.0f} | {steady / speed:.2f} | {start:.1f} | {peak:,.0f} | {focus}"
        print(f"| {name} | {cells} |")
    print(f"\nWith every kind of cue: {whole.run['words'] / (whole.seconds - fixed.seconds):,.0f} words a second")
    stages = {
        name: 1000 * large.run[f"{name}_seconds"] / large.run["negations"] for name in ("parse", "infer", "write")
    }
    print("\nMilliseconds of a worker for a negation:", ", ".join(f"{name} {ms:.2f}" for name, ms in stages.items()))
    print("The same for the paper's stack:", paper and paper["stages"])
    print(f"The limit before and after the large run: {before:,.0f} and {after:,.0f} sentences a second")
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
