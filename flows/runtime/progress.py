"""How far a run has come: a bar on a terminal, and artifacts in Prefect's UI."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from textwrap import indent
from typing import cast
from uuid import UUID

from prefect.artifacts import create_markdown_artifact, create_progress_artifact, update_progress_artifact
from rich.console import Console
from rich.progress import Progress, TimeElapsedColumn

from negfocus.display.controls import printable_lines

_ARTIFACT_SECONDS = 2


@contextmanager
def showing_progress(label: str, total: float) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with each amount of work done."""
    artifact = cast(UUID, create_progress_artifact(0, key=f"{label.lower()}-progress", description=label))
    columns = (*Progress.get_default_columns(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task, sent = bar.add_task(label, total=total), 0.0

        def advance(amount: float) -> None:
            nonlocal sent
            bar.advance(task, amount)
            if time.monotonic() - sent > _ARTIFACT_SECONDS:
                update_progress_artifact(artifact, bar.tasks[0].percentage)
                sent = time.monotonic()

        yield advance
    update_progress_artifact(artifact, 100)


def publish_summary(key: str, text: str) -> None:
    # Indented as a code block, in which nothing is markup.
    create_markdown_artifact(indent(printable_lines(text), "    "), key=key)
