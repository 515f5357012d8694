"""Night after night of `negfocus annotate`, with a process killed at a random moment of each.

    python benchmarks/soak.py 200

The corpus grows, rotates and moves meanwhile. At the end, the dataset must equal one that the same steps made of the
same nights undisturbed, but for where and by which run an article was first seen.
"""

import argparse
import gzip
import json
import random
import subprocess
import sys
import tempfile
import time
import uuid
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from statistics import median_high

import forked
import psutil
import pyarrow.dataset as ds
from commands import NEGFOCUS, is_server, is_worker

from negfocus_flows.annotate.request import Request
from negfocus_storage.dataset.batch import Annotated, Batch
from negfocus_storage.dataset.layout import LEDGER, prepare
from negfocus_storage.dataset.rehearsal import run_in_turn
from negfocus_storage.dataset.runs import Run
from negfocus_storage.dataset.store import open_store
from negfocus_tasks.infer import infer
from negfocus_tasks.job import Job
from negfocus_tasks.parse import arrays, parse
from negfocus_tasks.write import write

NOUNS = "bank bridge clinic council court farm ferry harbour library mayor museum plant school station union".split()
VERBS = "blame buy charge close fund join meet name pay praise sell sue thank visit warn".split()
VICTIMS: dict[str, Callable[[psutil.Process], bool]] = {
    "flow": lambda process: process.ppid() == psutil.Process().pid,
    "worker": is_worker,
    "server": is_server,
    "everything": lambda process: True,
}
PROVENANCE = ("run_id", "source", "place")
RUN_SECONDS = 900


class Corpus:
    def __init__(self, root: Path, chance: random.Random) -> None:
        self.root, self._chance, self._written = root, chance, 0
        self._folder = root / "0"
        self._folder.mkdir(parents=True)

    def change(self, night: int) -> None:
        today = self._folder / "today.jsonl"
        if today.exists() and self._chance.random() < 0.4:
            (self._folder / f"{night}.jsonl.gz").write_bytes(gzip.compress(today.read_bytes()))
            today.unlink()
        if self._chance.random() < 0.2:
            self._folder = self._folder.rename(self.root / f"moved-{night}")
        for name in ["today.jsonl", f"extra-{night}.jsonl"][: self._chance.randint(1, 2)]:
            with (self._folder / name).open("a") as file:
                file.writelines(self._article() for _ in range(self._chance.randint(2, 5)))

    def _article(self) -> str:
        def sentence(cue: str) -> str:
            subject, verb, thing, owner = (self._chance.choice(words) for words in (NOUNS, VERBS, NOUNS, NOUNS))
            return f"The {subject} will{cue} {verb} the {thing} of the {owner} until day {self._written}."

        self._written += 1
        return json.dumps({"id": self._written, "text": " ".join(map(sentence, [" not", "", " never", ""]))}) + "\n"


def undisturbed_night(news: Path, out: Path) -> None:
    """Without Prefect or Dask, which would double the time."""
    request, dataset = Request.of(str(news), str(out)), prepare(str(out))
    job = Job(dataset.url, request.model, request.options.cues, request.reading)

    def annotate(batch: Batch) -> Annotated:
        parsed = parse.fn(batch, job)
        return write.fn(batch, parsed, infer.fn(arrays.fn(parsed), job, "cpu"), job)

    with open_store(dataset, Run(uuid.uuid4().hex, dataset.url, "{}", request.versions)) as store:
        intake = request.intake(store)
        run_in_turn(intake, request.shards(intake, 1), request.reading, annotate)
        intake.finish(False)


class Nights:
    """Runs the real command. Most kills fall in the work, and the rest in the start."""

    def __init__(self, news: Path, out: Path, chance: random.Random) -> None:
        self._command = ["annotate", news, "--out", out, "--workers", 2, "--shard-mb", 0.001]
        self._ledger, self._chance = out / LEDGER, chance
        self._starts, self._works = [0.0], [0.0]  # seconds, as last seen

    def run(self, victim: str | None) -> str:
        """Returns who was killed, which is nobody if the run ended first."""
        in_start = victim != "worker" and self._chance.random() < 0.1
        delay = self._chance.uniform(0, median_high((self._starts if in_start else self._works)[-5:]))
        began, working, stamp, killed = time.monotonic(), None, self._stamp(), None
        family: list[psutil.Process] = []
        with tempfile.TemporaryFile("w+") as log:
            flow = forked.fork(forked.command, log.fileno(), *self._command)
            while flow.is_alive():
                now = time.monotonic()
                working = working or (now if self._stamp() != stamp else None)
                if victim and not killed and (since := began if in_start else working) and now - since > delay:
                    with suppress(psutil.Error, ProcessLookupError):
                        family = [main := psutil.Process(flow.pid), *main.children(), *_workers()]
                        chosen = list(filter(VICTIMS[victim], family))
                        for process in chosen if victim == "everything" else chosen[:1]:
                            process.kill()
                            killed = victim
                if now - began > RUN_SECONDS:
                    flow.kill()
                    sys.exit(f"A run hung, after the kill of: {killed}.")
                time.sleep(0.1)
            if flow.exitcode and killed not in ("flow", "everything"):
                log.seek(0)
                sys.exit(f"A run failed, after the kill of: {killed}.\n{log.read()}")
        if working and killed in (None, "worker"):
            self._starts.append(working - began)
            self._works.append(time.monotonic() - working)
        _await_end({*family, *_workers()})
        return killed or "nobody"

    def _stamp(self) -> int | None:
        return self._ledger.stat().st_mtime_ns if self._ledger.exists() else None


def _workers() -> list[psutil.Process]:
    workers = []
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            workers += [process] if is_worker(process) else []
    return workers


def _await_end(processes: set[psutil.Process]) -> None:
    deadline = time.monotonic() + 60
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                if time.monotonic() > deadline:
                    sys.exit(f"{process.cmdline()} outlived its run.")
                time.sleep(0.1)


def content(out: Path, table: str) -> Counter[str]:
    rows = ds.dataset(out / table).to_table()
    return Counter(map(repr, rows.drop_columns(list({*PROVENANCE} & {*rows.column_names})).to_pylist()))


def main(runs: int, minutes: float, seed: int) -> None:
    forked.get_ready()
    chance, kills, deadline = random.Random(seed), Counter[str](), time.monotonic() + 60 * minutes
    with tempfile.TemporaryDirectory(prefix="negfocus-soak-") as folder:
        news, out, clean = (Path(folder, name) for name in ("news", "out", "clean"))
        corpus, nights = Corpus(news, random.Random(seed)), Nights(news, out, chance)
        for night in range(1, runs + 1):
            is_last = night == runs or time.monotonic() > deadline
            corpus.change(night)
            (undisturbed := forked.fork(undisturbed_night, news, clean)).join()
            assert undisturbed.exitcode == 0
            kills[killed := nights.run(None if night == 1 or is_last else chance.choice(list(VICTIMS)))] += 1
            print(f"Run {night}: killed {killed}", file=sys.stderr, flush=True)
            if is_last:
                break
        print(f"{kills.total()} runs. Killed: {', '.join(f'{who} in {count}' for who, count in kills.most_common())}.")
        differing = 0
        for table in ("documents", "negations", "rejects"):
            found, wanted = content(out, table), content(clean, table)
            lost, extra = (wanted - found).total(), (found - wanted).total()
            print(f"{table}: {found.total():,} rows, {lost:,} missing and {extra:,} too many")
            differing += lost + extra
        unwell = subprocess.run([NEGFOCUS, "status", out, "--verify"], check=False).returncode
        sys.exit(1 if differing or unwell else 0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("runs", type=int, nargs="?", default=200)
    parser.add_argument("--minutes", type=float, default=float("inf"), help="after this long, the next run is the last")
    parser.add_argument("--seed", type=int, default=0)
    main(**vars(parser.parse_args()))
