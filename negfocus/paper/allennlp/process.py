"""One long-lived process in AllenNLP's environment, spoken to in lines of JSON."""

import json
import os
import shutil
import subprocess
import tempfile
import threading
import weakref
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from negfocus.errors import NegfocusError

VARIABLE = "NEGFOCUS_ALLENNLP_PYTHON"
_BUILT = Path(__file__).resolve().parents[3] / ".venv-allennlp/bin/python"  # by `make allennlp`, in a checkout
_SCRIPT = Path(__file__).with_name("inside.py")
_WAY_OUT = f"Run `make allennlp` in a checkout, and for an installed package set {VARIABLE} to the Python it builds."


def find_python() -> str:
    named = os.environ.get(VARIABLE)
    if python := shutil.which(os.path.expanduser(named) if named else _BUILT):  # noqa: PTH111, as Path drops a "./"
        return str(python)
    cause = f"{VARIABLE} is {named}, which is not a program" if named else f"there is no {_BUILT}"
    raise NegfocusError(f"AllenNLP's environment is missing: {cause}. {_WAY_OUT}")


class Process:
    """Holds one of the services in inside.py. A call that meets its death fails, and the next starts it afresh."""

    def __init__(self, subject: str, service: str, threads: int, **arguments: Any) -> None:
        self._subject = subject
        self._opening = {"service": service, "threads": threads, "arguments": arguments}
        self._lock = threading.Lock()
        self._child = self._start()

    @property
    def pid(self) -> int:
        return self._child.popen.pid

    def call(self, method: str, **arguments: Any) -> Any:
        with self._lock:
            if not self._child.end.alive:
                self._child = self._start()
            answer = self._child.exchange({"method": method, "arguments": arguments})
        if "error" in answer:
            raise NegfocusError(f"AllenNLP failed while running {self._subject}: {answer['error']}")
        return answer["result"]

    def _start(self) -> "_Child":
        child = _Child(python := find_python())
        answer = child.exchange(self._opening)
        if "result" in answer:
            return child
        child.end()
        if answer["stage"] == "import":
            raise NegfocusError(f"{python} cannot import AllenNLP ({answer['error']}). {_WAY_OUT}")
        raise NegfocusError(f"AllenNLP cannot load {self._subject}: {answer['error']}")


class _Child:
    """Answers come through a pipe of their own, so that nothing that a library prints can be taken for one."""

    def __init__(self, python: str) -> None:
        self._python = python
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        reading, writing = os.pipe()
        self._answers = os.fdopen(reading, "rb")
        try:
            self.popen = subprocess.Popen(
                [python, "-I", _SCRIPT, str(writing)],  # -I keeps our PYTHONPATH away from it
                stdin=subprocess.PIPE,
                stdout=self._log,
                stderr=self._log,
                pass_fds=[writing],
            )
        except OSError as error:
            raise NegfocusError(f"{python} cannot be run ({error.strerror}). {_WAY_OUT}") from None
        finally:
            os.close(writing)
        self.end = weakref.finalize(self, _end, self.popen, self._answers, self._log)

    def exchange(self, request: dict[str, Any]) -> dict[str, Any]:
        assert self.popen.stdin
        try:
            with suppress(BrokenPipeError):
                self.popen.stdin.write(json.dumps(request).encode() + b"\n")
                self.popen.stdin.flush()
            if not (line := self._answers.readline()).endswith(b"\n"):
                raise NegfocusError(f"AllenNLP's process ({self._python}) {self._fate()}")
        except BaseException:  # also Ctrl-C, after which the next answer would be this request's
            self.end()
            raise
        return dict(json.loads(line))

    def _fate(self) -> str:
        status = self.popen.wait()
        if status < 0:
            return f"was ended by signal {-status}, perhaps for lack of memory. Fewer --workers need less."
        self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - 1000))
        printed = self._log.read().decode(errors="replace").strip().rpartition("\n")[2]
        return f"ended with status {status} ({printed or 'it printed nothing'}). {_WAY_OUT}"


def _end(popen: "subprocess.Popen[bytes]", *files: IO[bytes]) -> None:
    popen.kill()
    popen.wait()
    for file in filter(None, (popen.stdin, *files)):
        with suppress(BrokenPipeError):
            file.close()
