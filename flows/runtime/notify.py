"""Tells someone that a night went wrong, through Apprise.

The URLs hold passwords and tokens, so they travel in the environment, and are never a flow's parameter.
"""

import os
import signal
import socket
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from negfocus.display.controls import printable, printable_lines
from negfocus.errors import NegfocusError
from negfocus_storage.urls import is_http, scrub

if TYPE_CHECKING:
    from apprise import Apprise

NOTIFY = "NEGFOCUS_NOTIFY"  # URLs, with white space between them
_WATCHED = "NEGFOCUS_WATCHED"
_MOST_CHARACTERS = 1900  # which the chat services all take
_KILLED = "It ended without a word, perhaps for lack of memory. What was written is kept, and the next run goes on."


def notify_to(urls: Sequence[str] | None) -> None:
    """For this process and the runs that it starts. Refuses a URL now, and not on the night that it is needed."""
    if urls:
        os.environ[NOTIFY] = " ".join(url.strip().replace(" ", "%20") for url in urls)
    _targets()


def anyone_to_notify() -> bool:
    return bool(os.environ.get(NOTIFY, "").split())


def notify(headline: str, details: str) -> bool:
    """Whether anyone was reached. A run never fails for want of that."""
    title = printable(scrub(f"negfocus on {socket.gethostname()}: {headline}"))
    body, reached = printable_lines(scrub(details))[:_MOST_CHARACTERS], False
    for name, target in _targets().items():
        if target.notify(title=title, body=body or title, notify_type="failure", body_format="text"):
            reached = True
        else:
            print(f"negfocus: {name} could not be reached to say: {title}", file=sys.stderr, flush=True)
    return reached


@contextmanager
def watched(subject: str) -> Iterator[None]:
    """Notify if the block fails, or if this process is killed in it. Within another such block, that one does."""
    if _WATCHED in os.environ or not anyone_to_notify():
        yield
        return
    _targets()
    command = [sys.executable, "-P", "-m", __name__, scrub(subject)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, start_new_session=True) as witness:
        os.environ[_WATCHED] = "1"
        try:
            yield
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:
            notify(f"{subject} failed", str(error) if isinstance(error, NegfocusError) else repr(error))
            raise
        finally:
            del os.environ[_WATCHED]
            witness.communicate(b".")


def _targets() -> dict[str, "Apprise"]:
    """By a name that gives nothing away."""
    targets = {}
    for number, url in enumerate(os.environ.get(NOTIFY, "").split(), 1):
        from apprise import Apprise

        targets[name := f"--notify URL {number}"] = target = Apprise()
        with suppress(ValueError):
            if not target.add([url]) and is_http(url):
                target.add([_as_webhook(url)])
        if not len(target):
            raise NegfocusError(
                f"{name} is not one that Apprise can send to. Give a webhook's https:// address, or one such as "
                "mailtos://user:password@example.org or slack://TOKEN/#channel."
            )
    return targets


def _as_webhook(url: str) -> str:
    """Apprise's name for posting JSON there. It passes on the parameters that start with a dash."""
    parts = urlsplit(url)
    query = "&".join(f"-{parameter}" for parameter in parts.query.split("&") if parameter)
    return f"{'jsons' if parts.scheme == 'https' else 'json'}://{parts.netloc}{parts.path}?{query}"


if __name__ == "__main__":  # the witness, whose standard input closes however the watched process ends
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # a service manager asks every process that is left
    if not sys.stdin.buffer.read():
        notify(f"{sys.argv[1]} was killed", _KILLED)
