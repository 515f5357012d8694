"""Time and peak memory of `negfocus annotate` on 50,000 tiny files, and again when none is new."""

import tempfile
from pathlib import Path

from commands import annotate


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        news, out = Path(scratch, "news"), Path(scratch, "out")
        for number in range(50_000):
            (path := news / f"{number // 1000}" / f"{number}.txt").parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"Ferry {number} {'sailed' if number % 9 else 'did not sail'} on time today.")
        print("| Input | Shards | Seconds | Worker MB | Flow MB |\n" + "|---" * 5 + "|")
        for name in ("50,000 tiny files", "The same, with nothing new"):
            one = annotate(news, out)
            print(f"| {name} | {one.run['shards']} | {one.seconds:.0f} | {one.worker_mb:.0f} | {one.flow_mb:.0f} |")


if __name__ == "__main__":
    main()
