"""Imported only by the process that local workers are forked from. Nothing here may start a thread or use a GPU."""

import gc
import signal
from importlib import import_module

signal.signal(signal.SIGINT, signal.SIG_IGN)  # the flow's process answers Ctrl-C
gc.disable()
# The flow travels with each task, a worker runs the command's script again, and pyarrow looks for pandas.
for module in ("prefect.task_engine", "negfocus_flows.annotate.flow", "negfocus_flows.cli", "pandas"):
    import_module(module)
gc.freeze()  # so that the workers go on sharing these pages
gc.enable()
