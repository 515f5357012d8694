"""Measures how well `--unique` folds wire copies.

    python benchmarks/wire_copies.py ARTICLES.jsonl[.gz]

Each line has the `text` of a different article. Five copies of each are made as outlets print them. All are annotated
in shuffled order by the real command.
"""

import argparse
import json
import random
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import fsspec

from negfocus_storage.query.filters import Filters
from negfocus_storage.query.listing import list_negations
from negfocus_storage.query.views import open_views

CITIES = ["LONDON", "NAIROBI, Kenya", "NEW YORK", "MANILA", "BUENOS AIRES"]
FOOTER = (
    "Copyright 2026 Newswire. All rights reserved. Sign up for our morning newsletter, and follow us for the latest "
    "stories from your area."
)


def copies(text: str, chance: random.Random) -> dict[str, str]:
    def dateline(text: str) -> str:
        return f"{chance.choice(CITIES)} (Newswire) - {text}"

    def cut(text: str) -> str:
        parts = re.split(r"\n+", text) if text.count("\n") > 2 else re.split(r"(?<=\.) ", text)
        del parts[chance.randrange(len(parts))]
        return "\n\n".join(parts) or text

    def quotes(text: str) -> str:
        straight = text.translate(str.maketrans("“”‘’", "\"\"''"))
        return straight if straight != text else re.sub(r'"([^"]*)"', r"“\1”", text).replace("'", "’")

    return {
        "dateline": dateline(text),
        "footer": f"{text}\n\n{FOOTER}",
        "cut paragraph": cut(text),
        "quotation marks": quotes(text),
        "all four": f"{dateline(quotes(cut(text)))}\n\n{FOOTER}",
    }


def records(texts: list[str], chance: random.Random) -> Iterator[dict[str, Any]]:
    for number, text in enumerate(texts):
        yield {"id": f"{number}:original", "date": "2026-03-01", "outlet": "original", "text": text}
        for name, copy in copies(text, chance).items():
            yield {"id": f"{number}:{name}", "date": "2026-03-02", "outlet": name, "text": copy}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("articles")
    with fsspec.open(parser.parse_args().articles, "rt", compression="infer", encoding="utf-8") as lines:
        texts, chance = [json.loads(line)["text"] for line in lines], random.Random(0)
    shuffled = sorted(records(texts, chance), key=lambda _: chance.random())
    with TemporaryDirectory() as scratch:
        news, out = Path(scratch) / "news.jsonl", f"{scratch}/out"
        news.write_text("".join(f"{json.dumps(record)}\n" for record in shuffled))
        subprocess.run([Path(sys.executable).with_name("negfocus"), "annotate", news, "--out", out], check=True)
        with open_views(out) as views:
            mixed = "SELECT story FROM documents GROUP BY story HAVING count(DISTINCT split_part(doc_id, ':', 1)) > 1"
            wrong, stored = views.execute(mixed).fetchall(), views.execute("SELECT doc_id FROM documents").fetchall()
        with open_views(out, Filters(unique=True)) as views:
            kept = Counter(name for (name,) in views.execute("SELECT meta['outlet'] FROM documents").fetchall())
        with list_negations(out, ["outlet", "carried_by"], Filters()) as answer:
            carriers = [row["carried_by"].split("; ") for row in answer.records() if row["outlet"] == "original"]
    originals, made = kept.pop("original", 0), len(stored) - len(texts)
    print(f"\n{made - kept.total()} of {made} copies are folded. Left: {dict(kept)}")
    print(f"{originals} of {len(texts)} originals are kept, and {len(wrong)} stories hold different articles.")
    print(f"The originals' {len(carriers)} negations are found in these copies: {dict(Counter(chain(*carriers)))}")


if __name__ == "__main__":
    main()
