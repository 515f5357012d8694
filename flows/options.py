"""The options of an annotation run. Each field here is a flag of `annotate`, and of `serve` unless it is `once`.

Those of `Options` are parameters of the flow and its deployment too, which take the reading options as one.
"""

from dataclasses import dataclass, field
from typing import Any, Literal

Device = Literal["auto", "cpu", "cuda"]


def _option(default: Any, description: str, metavar: str | None = None, **more: Any) -> Any:
    """`more` may give `min` and `max`, and `once=True` for what no schedule should repeat."""
    return field(default=default, metadata={"help": description, "metavar": metavar, **more})


@dataclass(frozen=True, kw_only=True)
class ModelOptions:
    model: str | None = _option(None, "A version, 'shipped', a folder or a URL. Default: the current one.", "MODEL")
    registry: str | None = _option(None, "Where trained models are kept. Default: $NEGFOCUS_REGISTRY.", "DIR")
    cues: Literal["all", "verbal"] = _option("all", "Every kind of cue, or only those such as not and never.")
    srl: Literal["builtin", "allennlp"] = _option("builtin", "What labels the negated verbs' roles.")
    srl_model: str | None = _option(None, "AllenNLP's archive. It can run code: use a trusted one.", "PATH_OR_URL")


@dataclass(frozen=True, kw_only=True)
class DatasetOptions:
    refresh: bool = _option(False, "Redo what another model, other cues or an older release wrote.")
    prune: bool = _option(False, "Remove the articles that the inputs no longer hold.")
    verify: bool = _option(False, "Check every output file's checksum first.")
    strict: bool = _option(False, "Fail if any record is rejected.")
    # A limited run is one shard, which must fit in a worker.
    limit: int | None = _option(None, "Read only N records of what is left to do.", "N", min=1, max=20_000, once=True)
    dry_run: bool = _option(False, "List what would be done, and write nothing.", once=True)


@dataclass(frozen=True, kw_only=True)
class ClusterOptions:
    scheduler: str | None = _option(None, "Use this Dask cluster instead of a local one.", "ADDRESS")
    workers: int | None = _option(None, "Local CPU workers. Default: one for each core.", "N", min=1)
    device: Device = _option("auto", "auto uses GPUs where there are any.")  # noqa: RUF009
    shard_mb: float | None = _option(None, "Text in a shard. Default: 0.25 to 16, by the work.", "MB", min=0.001)
    stall_minutes: float = _option(10, "Fail after this long without a worker or any progress.", "N", min=0.001)


@dataclass(frozen=True, kw_only=True)
class Options(ClusterOptions, DatasetOptions, ModelOptions):
    pass


@dataclass(frozen=True, kw_only=True)
class ReadingFlags:
    """One for each field of the readers' `ReadOptions`, which is too slow to import for every command."""

    text_field: str | None = _option(
        None, "The field with the text, if not text, body, content, article or maintext.", "NAME"
    )
    id_field: str | None = _option(None, "The field with the article's id, if not id.", "NAME")
    title_field: str | None = _option(None, "The field with the title, if not title or headline.", "NAME")
    url_field: str | None = _option(None, "The field with the URL, if not url or link.", "NAME")
    date_field: str | None = _option(None, "The field with the date, if not date, published or date_publish.", "NAME")
    encoding: str | None = _option(
        None, "The encoding of files that declare none, if not UTF-8: cp1252, utf-16 and so on.", "NAME"
    )
    date_order: str | None = _option(
        None, "Read 03/04/2020 day first or month first. Without this, it is left null.", "dmy|mdy"
    )
    keep_text: bool = _option(False, "Store text extracted from pages, WARC files and feeds in documents.text.")
    meta_fields: str | None = _option(None, "Keep only these other fields in meta, or none with ''.", "NAME,...")
    drop_fields: str | None = _option(None, "Leave these other fields out of meta.", "NAME,...")
