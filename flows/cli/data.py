"""`negfocus data`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from negfocus_flows.cli.run_options import DataFolder

app = typer.Typer(help="Fetch public corpora, and export rows to correct.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def fetch(
    data: DataFolder = "data",
    mirror: Annotated[str | None, typer.Option(metavar="URL", help="A server laid out like github.com.")] = None,
) -> None:
    """Download and verify EWT, its PropBank frames and CD-SCO, and join them for training."""
    from negfocus_storage.downloads import fetch as public

    fetched = public.fetch(data, mirror or public.ORIGIN)
    for name in public.DIGESTS:
        print(f"{data}/{name}: {'fetched and verified' if name in fetched else 'already there'}")


@app.command()
def export(
    dataset: Annotated[str, typer.Argument(metavar="DIR", help="A dataset that annotate wrote.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="A new JSON Lines file.")],
    count: Annotated[int, typer.Option(min=1, max=1_000_000, metavar="N", help="How many sentences.")] = 200,
) -> None:
    """Write the least confident sentences in the label format, to correct and retrain on."""
    from negfocus_storage.export.doubtful import doubtful_labels
    from negfocus_storage.folder import explained

    lines = [json.dumps(label, ensure_ascii=False) + "\n" for label in doubtful_labels(dataset, count)]
    # Never over an existing file, which may hold someone's corrections.
    with explained(f"write {out}"), out.open("x", encoding="utf-8") as file:
        file.writelines(lines)
    print(f"Wrote {len(lines):,} sentences to {out}.")
