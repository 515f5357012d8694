"""`negfocus models diff`."""

import os
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any

import typer

from negfocus.display.controls import json_text, printable
from negfocus.errors import NegfocusError
from negfocus.negation import Negation
from negfocus.scoring.differences import COMPARED, Difference, differences
from negfocus_flows.cli.run_options import RegistryUrl

if TYPE_CHECKING:
    from negfocus_storage.readers import Document, ReadOptions

_AT_ONCE = 64  # articles
_MODEL = "A version, 'shipped', a folder or a URL."


def diff(
    context: typer.Context,
    a: Annotated[str, typer.Argument(metavar="A", help=_MODEL)],
    b: Annotated[str, typer.Argument(metavar="B", help=_MODEL)],
    inputs: Annotated[list[str], typer.Argument(metavar="INPUT...", help="Articles, as annotate takes them.")],
    columns: Annotated[
        str, typer.Option(metavar="NAME,...", help=f"Compare only some of {', '.join(COMPARED)}.")
    ] = ",".join(COMPARED),
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="Read only N articles.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a list with both models' rows.")] = False,
    text_field: Annotated[str | None, typer.Option(metavar="NAME", help="The field with the text.")] = None,
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="Of files that declare none.")] = None,
    registry: RegistryUrl = None,
) -> None:
    """Show the negations on which two models differ."""
    from negfocus_storage.dataset.options import read_options
    from negfocus_storage.registry import Registry

    compared = [name.strip() for name in columns.split(",")]
    if unknown := set(compared) - set(COMPARED):
        raise NegfocusError(f"--columns {min(unknown)!r} is none of {', '.join(COMPARED)}.")
    models = [Registry(registry or context.obj).choose(name).load() for name in (a, b)]
    documents = islice(_documents(inputs, read_options({"text_field": text_field, "encoding": encoding})), limit)
    counts, by_column, listed = Counter[str](), Counter[str](), []
    while batch := list(islice(documents, _AT_ONCE)):
        found = (model.annotate([document.text for document in batch]) for model in models)
        for document, first, second in zip(batch, *found, strict=True):
            counts.update(articles=1, negations=len(first))
            for one in differences(first, second, compared):
                counts.update(differ=1, negations=one.a is None)
                by_column.update(one.columns or [f"only in {'A' if one.a else 'B'}"])
                if as_json:
                    listed.append(_record(document, one))
                else:
                    print(*map(printable, _lines(document, one)), "", sep="\n")
    if not counts["articles"]:
        raise NegfocusError("No article could be read from the inputs.")
    summary = (
        f"A ({models[0].version}) and B ({models[1].version}) differ on {counts['differ']:,} of "
        f"{counts['negations']:,} negations in {counts['articles']:,} articles"
    )
    details = ", ".join(f"{name} {count:,}" for name, count in by_column.most_common())
    print(f"{summary}{details and f': {details}'}.", file=sys.stderr if as_json else sys.stdout)
    if as_json:
        print(json_text(listed, indent=2))


def _documents(inputs: Sequence[str], options: "ReadOptions") -> Iterator["Document"]:
    from negfocus_storage.folder import explained
    from negfocus_storage.inputs import list_inputs
    from negfocus_storage.readers import Reject, read_records, to_document

    for file in list_inputs(inputs, os.devnull):
        with explained(f"read {file.source}"):
            for record in read_records(file.secret_url or file.source, options):
                read = record if isinstance(record, Reject) else to_document(record, options)
                if isinstance(read, Reject):
                    print(printable(f"Passed over {file.source}, {read.place}: {read.reason}"), file=sys.stderr)
                else:
                    yield read


def _record(document: "Document", one: Difference) -> dict[str, Any]:
    rows = {"a": one.a and one.a.to_row(), "b": one.b and one.b.to_row()}
    article = {name: getattr(document, name) for name in ("doc_id", "source", "place", "title")}
    return {**article, "differ": one.columns or ["found"], **rows}


def _lines(document: "Document", one: Difference) -> Iterator[str]:
    yield f"{document.doc_id or f'{document.source}, {document.place}'}: {one.found.sentence}"
    yield f"  {one.found.cue} → {one.found.verb}"
    if not one.a or not one.b:
        yield f"    only in {'A' if one.a else 'B'}, with the focus {_shown(one.found, 'focus')}"
        return
    for column in one.columns:
        yield f"    {column:<12} A: {_shown(one.a, column)}"
        yield f"    {'':<12} B: {_shown(one.b, column)}"


def _shown(negation: Negation, column: str) -> str:
    match column:
        case "focus":
            return f"{negation.focus_text} ({negation.focus_role}, {negation.focus_confidence:.0%})"
        case "roles":
            return " ".join(f"[{role.label}: {role.text}]" for role in negation.roles) or "none"
        case "scope":  # in pieces, since without its cue it would read as the opposite
            return " ".join(f"[{piece.of(negation.sentence)}]" for piece in negation.scope)
    return str(getattr(negation, column) or "none")
