"""Runs the real command in a copy of this process, which saves each run the seconds of its imports.

Its workers are forked from one process that all runs share. Both import this module, and so hold the model.
"""

import gc
import multiprocessing.forkserver
import os
import pkgutil
import signal
from collections.abc import Callable
from importlib import import_module
from multiprocessing.process import BaseProcess
from pathlib import Path

from negfocus_flows.runtime.server import be_quiet

be_quiet()
_on_ctrl_c = signal.getsignal(signal.SIGINT)
import_module("negfocus_flows.runtime.worker_imports")
signal.signal(signal.SIGINT, _on_ctrl_c)
_model = pkgutil.resolve_name("negfocus_storage.registry:Registry")().choose(None)
pkgutil.resolve_name("negfocus_tasks.workers:model_parser")(_model)
pkgutil.resolve_name("negfocus_tasks.workers:loaded_model")(_model, "cpu")
gc.freeze()


def get_ready() -> None:
    """Call it before this process has started a thread."""
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(Path(__file__).parent), os.getenv("PYTHONPATH")]))
    server = multiprocessing.forkserver
    server.set_forkserver_preload([__name__])
    server.ensure_running()
    server.ensure_running = server._forkserver.ensure_running = lambda: None  # it is no child of the copies
    for module in ("prefect.server.api.server", "uvicorn"):
        import_module(module)
    gc.freeze()


def fork(function: Callable[..., object], *arguments: object) -> BaseProcess:
    (process := multiprocessing.get_context("fork").Process(target=function, args=arguments)).start()
    return process


def command(log: int, *arguments: object) -> None:
    for stream in (1, 2):
        os.dup2(log, stream)
    import_module("negfocus_flows.cli").app(list(map(str, arguments)))
