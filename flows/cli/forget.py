"""`negfocus forget`."""

from typing import Annotated

import typer

from negfocus.display.controls import printable_lines
from negfocus.errors import NegfocusError

_LISTED = 10


def forget(
    dataset: Annotated[str, typer.Argument(metavar="DIR", help="The dataset: a folder or an fsspec URL.")],
    doc_ids: Annotated[
        list[str] | None, typer.Option("--doc-id", metavar="ID", help="Every article with this id.")
    ] = None,
    urls: Annotated[list[str] | None, typer.Option("--url", metavar="URL", help="Every article with this URL.")] = None,
    sources: Annotated[
        list[str] | None,
        typer.Option("--source", metavar="PATH", help="Every article of this input, or folder of inputs."),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List what would be removed, and write nothing.")] = False,
) -> None:
    """Remove articles for good, so that no later run brings them back. Each option may be repeated."""
    from negfocus_storage.dataset import forgetting
    from negfocus_storage.urls import public_name

    result = forgetting.forget(dataset, doc_ids or (), urls or (), sources or (), dry_run)
    lines = [f"{one.doc_id}  {one.title or one.url or ''}  ({one.source}, {one.place})" for one in result.examples]
    if more := result.articles - len(result.examples):
        lines.append(f"and {more:,} more")
    lines.append(
        f"{'Would remove' if dry_run else 'Removed'} {result.articles:,} articles and {result.negations:,} negations."
    )
    if result.copies:
        listed = ", ".join(result.copies[:_LISTED])
        lines.append(
            f"{len(result.copies):,} other articles have much the same text, and stay. Their ids include {listed}."
        )
    print(printable_lines("\n".join(lines)))
    if result.unmatched:
        raise NegfocusError(f"No article matches {', '.join(map(public_name, result.unmatched))}.")
