"""What runs the network's four steps."""

from typing import Any, Literal, Protocol

from negfocus.model.inputs import Floats

Step = Literal["words", "verbs", "frames", "focus"]
STEPS: tuple[Step, ...] = ("words", "verbs", "frames", "focus")


class Backend(Protocol):
    batch_pieces: int  # the most word pieces in a batch, padding included

    def run(self, step: Step, *inputs: Any) -> list[Any]:
        """The outputs stay on the device. Raises `MemoryError` if the batch does not fit there."""

    def fetch(self, output: Any) -> Floats:
        """An output as a NumPy array."""
