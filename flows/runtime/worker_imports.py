"""Imported only by the process that local workers are forked from. Nothing here may start a thread or use a GPU."""

import gc
import signal
from importlib import import_module

signal.signal(signal.SIGINT, signal.SIG_IGN)  # the flow's process answers Ctrl-C
gc.disable()
for module in ("distributed", "prefect.task_engine", "prefect_dask", "negfocus_tasks.read", "negfocus_tasks.write"):
    import_module(module)
gc.freeze()  # so that the workers go on sharing these pages
gc.enable()
