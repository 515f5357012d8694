"""What runs the network's steps."""

from contextlib import AbstractContextManager
from typing import Any, Literal, Protocol

from numpy.typing import NDArray

Step = Literal["words", "verbs", "frames", "focus", "context"]


class Backend(Protocol):
    batch_pieces: int  # the most word pieces in a batch, padding included
    lanes: int  # the batches that it takes at once, each from a thread of its own

    def run(self, step: Step, *inputs: Any) -> list[Any]:
        """The outputs stay on the device."""

    def bounded(self) -> AbstractContextManager[None]:
        """Holds one batch's steps. Inside it, running out of the device's memory raises `MemoryError`."""

    def fetch(self, output: Any) -> NDArray[Any]:
        """An output as a NumPy array."""
