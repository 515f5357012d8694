"""Ctrl-C can land inside a library that reports it as an error of its own."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType


@contextmanager
def plain_interrupts() -> Iterator[None]:
    """Whatever error follows Ctrl-C comes out as `KeyboardInterrupt`."""
    on_main_thread = threading.current_thread() is threading.main_thread()
    previous, pressed = signal.getsignal(signal.SIGINT), threading.Event()
    if not on_main_thread or not callable(previous):
        yield
        return

    def note(number: int, frame: FrameType | None) -> None:
        pressed.set()
        previous(number, frame)

    signal.signal(signal.SIGINT, note)
    try:
        yield
    except Exception:
        if pressed.is_set():
            raise KeyboardInterrupt from None
        raise
    finally:
        signal.signal(signal.SIGINT, previous)
