"""`negfocus data`."""

import json
import sys
from enum import StrEnum
from itertools import chain
from typing import Annotated

import typer

from negfocus.display.controls import printable
from negfocus.errors import NegfocusError
from negfocus_flows.cli.run_options import DataFolder, ModelName, RegistryUrl

app = typer.Typer(
    help="Fetch public corpora, export rows to correct, and label articles with a model.",
    no_args_is_help=True,
    rich_markup_mode=None,
)


class DraftFormat(StrEnum):
    labels = "labels"
    label_studio = "label-studio"


@app.command()
def fetch(
    data: DataFolder = "data",
    mirror: Annotated[str | None, typer.Option(metavar="URL", help="A server laid out like github.com.")] = None,
) -> None:
    """Download and verify Slate, EWT with its PropBank frames, and CD-SCO, for training."""
    from negfocus_storage.downloads import fetch as public

    fetched = public.fetch(data, mirror or public.ORIGIN)
    for name in public.CHECKS:
        print(f"{data}/{name}: {'fetched and verified' if name in fetched else 'already there'}")


@app.command()
def export(
    dataset: Annotated[str, typer.Argument(metavar="DIR", help="A dataset that annotate wrote.")],
    out: Annotated[str, typer.Option(metavar="FILE", help="A new file.")],
    count: Annotated[int, typer.Option(min=1, max=1_000_000, metavar="N", help="How many sentences.")] = 200,
    output: Annotated[
        DraftFormat, typer.Option("--format", help="JSON Lines for an editor, or tasks for Label Studio.")
    ] = DraftFormat.labels,
    again: Annotated[bool, typer.Option("--again", help="Do not pass over what earlier exports gave.")] = False,
) -> None:
    """Write the least confident sentences that no earlier export gave, to correct and retrain on."""
    from negfocus_storage.export import FORMATS
    from negfocus_storage.export.doubtful import doubtful_sentences, record_handed_out
    from negfocus_storage.export.drafts import write_lines
    from negfocus_storage.export.label_studio import write_tasks
    from negfocus_storage.saving import check_suffix, saving

    _check_new(out)
    tasks = FORMATS[output] if output is DraftFormat.label_studio else None
    if tasks:
        check_suffix(out, tasks.suffixes, "Label Studio tells a format by it.")
    if not (sentences := doubtful_sentences(dataset, count, again)):
        advice = "" if again else " that has not been exported. --again starts over"
        raise NegfocusError(f"{dataset} has no negated sentence{advice}.")
    with saving(out) as path:
        (write_tasks if tasks else write_lines)(chain.from_iterable(sentences), path)
    print(printable(f"Wrote {len(sentences):,} sentences to {out}{tasks.beside(out) if tasks else ''}."))
    try:
        record_handed_out(dataset, sentences)
    except NegfocusError as error:
        print(printable(f"{error} So the next export will give these sentences again."), file=sys.stderr)


@app.command()
def label(
    articles: Annotated[list[str], typer.Argument(metavar="ARTICLES...", help="JSON Lines with an id and a text.")],
    out: Annotated[str, typer.Option(metavar="FILE", help="A new JSON Lines file; .gz or .xz compresses it.")],
    model: ModelName = None,
    registry: RegistryUrl = None,
    device: Annotated[str, typer.Option("--device", metavar="DEVICE", help="cpu, cuda or cuda:N.")] = "cpu",
) -> None:
    """Write a model's analyses of articles as labels without text, for another model to learn from."""
    import fsspec
    from rich.console import Console
    from rich.progress import Progress

    from negfocus.corpora.labels import read_articles
    from negfocus.training.teaching import label_articles
    from negfocus_storage.registry import Registry
    from negfocus_storage.saving import saving

    _check_new(out)
    if not (texts := read_articles(articles)):
        raise NegfocusError(f"There is no article in {', '.join(articles)}.")
    teacher, places = Registry(registry).choose(model).load(device), {doc: i for i, doc in enumerate(texts)}
    sentences = negations = 0
    with (
        saving(out) as path,
        fsspec.open(str(path), "wt", encoding="utf-8", compression="infer", expand=False) as file,
        Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as progress,
    ):
        task = progress.add_task("Labelling", total=len(texts))
        for line in label_articles(teacher.annotator, texts):
            file.write(json.dumps(line, separators=(",", ":")) + "\n")
            sentences, negations = sentences + 1, negations + len(line["negations"])
            progress.update(task, completed=places[line["doc"]])
    print(printable(f"Wrote {negations:,} negations in {sentences:,} sentences to {out}, by model {teacher.version}."))


def _check_new(out: str) -> None:
    from negfocus_storage.folder import explained, locate

    filesystem, path = locate(out)
    with explained(f"write {out}"):
        if filesystem.exists(path):
            raise NegfocusError(f"{out} exists, and may hold someone's work. Name a new file.")
