"""Seconds from the command to its first stored row, to its end, and for a night with nothing new."""

import io
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pyarrow.parquet as pq
from commands import NEGFOCUS


def night(news: Path, out: Path) -> tuple[float, float]:
    def has_rows() -> bool:
        return any(pq.read_metadata(io.BytesIO(part.read_bytes())).num_rows for part in out.glob("negations/*"))

    began = time.perf_counter()
    with subprocess.Popen([NEGFOCUS, "annotate", news, "--out", out], stdout=subprocess.DEVNULL) as command:
        while command.poll() is None and not has_rows():
            time.sleep(0.05)
        first_row = time.perf_counter() - began
    if command.returncode:
        sys.exit("The run failed.")
    return first_row, time.perf_counter() - began


def main(repeats: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        (news := Path(folder, "news.txt")).write_text("The plant won't reopen until March.")
        outs = [Path(folder, f"out-{number}") for number in range(repeats)]
        times = [(*night(news, out), night(news, out)[1]) for out in outs]
    for name, own in zip(("First row", "Whole run", "Nothing new"), zip(*times, strict=True), strict=True):
        print(f"{name:<12} {statistics.median(own):5.1f} s, from {min(own):.1f} to {max(own):.1f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3)
