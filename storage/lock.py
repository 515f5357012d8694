"""One writer at a time, with nothing to clear by hand after a crash."""

import fcntl
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from negfocus.errors import NegfocusError
from negfocus_storage.folder import Folder

LEASE_SECONDS = 30.0
_RELEASED = b"released"


@contextmanager
def exclusive(folder: Folder, name: str) -> Iterator[Callable[[], None]]:
    """Hold a folder's lock. Gives a check to call before each write, which raises if the lock was lost."""
    if folder.is_local:
        path = Path(folder.path(name))
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a") as file:
            if not _flock(file, fcntl.LOCK_EX):
                time.sleep(0.2)  # `is_held` has it for a moment
                if not _flock(file, fcntl.LOCK_EX):
                    raise _busy(folder)
            yield lambda: None
    else:
        lease = _Lease(folder, name)
        try:
            yield lease.check
        finally:
            lease.release()


def is_held(folder: Folder, name: str) -> bool:
    """Whether someone is writing. It needs no right to write, and on an object store it trusts the clock."""
    with suppress(FileNotFoundError):
        if folder.is_local:
            with Path(folder.path(name)).open() as file:
                return not _flock(file, fcntl.LOCK_SH)
        if leases := folder.files(name):
            lease = f"{name}/{max(leases, key=int)}"
            age = time.time() - folder.fs.modified(folder.path(lease)).timestamp()
            return bool(age < 2 * LEASE_SECONDS) and folder.read(lease) != _RELEASED
    return False


def _flock(file: IO[str], kind: int) -> bool:
    try:
        fcntl.flock(file, kind | fcntl.LOCK_NB)  # the kernel lets go when the process dies
    except BlockingIOError:
        return False
    return True


def _busy(folder: Folder) -> NegfocusError:
    return NegfocusError(f"Another run is writing to {folder.url}. Try again when it has ended.")


def _now() -> tuple[float, float]:
    """By two clocks: the monotonic one stops while the machine is suspended, and the other can be set back."""
    return time.monotonic(), time.time()


class _Lease:
    """The highest-numbered object holds the lock for as long as its content keeps changing.

    A rival watches the content and not a timestamp, so machines' clocks need not agree.
    """

    def __init__(self, folder: Folder, name: str) -> None:
        self._folder = folder
        older = sorted(int(number) for number in folder.files(name))
        if older:
            self._outwait(f"{name}/{older[-1]}")
        number = older[-1] + 1 if older else 0
        self._leases, self._number, self._name = name, number, f"{name}/{number}"
        self._renewed = _now()
        try:
            folder.fs.pipe_file(folder.path(self._name), uuid.uuid4().bytes, mode="create")
        except FileExistsError:
            raise _busy(folder) from None
        if not self._is_highest():
            raise _busy(folder)
        for old in older:
            folder.remove(f"{name}/{old}")
        self._stop = threading.Event()
        self._heart = threading.Thread(target=self._beat, daemon=True)
        self._heart.start()

    def _outwait(self, name: str) -> None:
        try:
            seen, deadline = self._folder.read(name), time.monotonic() + LEASE_SECONDS
            while seen != _RELEASED and time.monotonic() < deadline:
                time.sleep(LEASE_SECONDS / 30)
                before, seen = seen, self._folder.read(name)
                if seen not in (before, _RELEASED):
                    raise _busy(self._folder)
        except FileNotFoundError:  # a third run took over
            raise _busy(self._folder) from None

    def _is_highest(self) -> bool:
        return max(map(int, self._folder.files(self._leases)), default=None) == self._number

    def _held(self) -> bool:
        return all(now - then < 0.8 * LEASE_SECONDS for now, then in zip(_now(), self._renewed, strict=True))

    def _beat(self) -> None:
        while not self._stop.wait(LEASE_SECONDS / 10) and self._held():
            began = _now()
            with suppress(Exception):  # a missed beat is tried again, and too many end the lease
                self._folder.write(self._name, uuid.uuid4().bytes)
                if self._held():
                    self._renewed = began

    def check(self) -> None:
        if not self._held() or not self._is_highest():  # in a paused virtual machine, both clocks stand still
            raise NegfocusError(f"The lock on {self._folder.url} could not be renewed in time. Run again to go on.")

    def release(self) -> None:
        self._stop.set()
        self._heart.join()
        with suppress(Exception):  # it lapses by itself
            self._folder.write(self._name, _RELEASED)
