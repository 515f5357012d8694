"""How far a run has come: a bar on a terminal, and artifacts in Prefect's UI."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from textwrap import indent
from typing import cast
from uuid import UUID

import httpx
from prefect.artifacts import create_markdown_artifact, create_progress_artifact, update_progress_artifact
from rich.console import Console
from rich.progress import Progress, TimeElapsedColumn

from negfocus.display.controls import printable_lines

_ARTIFACT_SECONDS = 2
_ABSENT_SECONDS = 600  # each try at a server that is down takes Prefect a minute


@contextmanager
def showing_progress(label: str, total: float) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with each amount of work done."""
    artifact: UUID | None = None
    with suppress(httpx.HTTPError):
        artifact = cast(UUID, create_progress_artifact(0, key=f"{label.lower()}-progress", description=label))
    columns = (*Progress.get_default_columns(), TimeElapsedColumn())
    due = 0.0

    def send(percentage: float) -> None:
        """The work goes on while the server is away."""
        nonlocal due
        try:
            if artifact:
                update_progress_artifact(artifact, percentage)
            due = time.monotonic() + _ARTIFACT_SECONDS
        except httpx.HTTPError:
            due = time.monotonic() + _ABSENT_SECONDS

    with Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task(label, total=total)

        def advance(amount: float) -> None:
            bar.advance(task, amount)
            if time.monotonic() >= due:
                send(bar.tasks[0].percentage)

        yield advance
    send(100)


def publish_summary(key: str, text: str) -> None:
    with suppress(httpx.HTTPError):  # Indented as a code block, in which nothing is markup.
        create_markdown_artifact(indent(printable_lines(text), "    "), key=key)
