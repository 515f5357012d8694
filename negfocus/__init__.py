"""What each negated verb denies, and what it leaves affirmed.

>>> import negfocus
>>> negfocus.load().annotate(["The plant won't reopen until March."])[0][0].focus_text
'until March'
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from negfocus.api import Model, load
    from negfocus.errors import NegfocusError
    from negfocus.results import Negation

# ONNX Runtime's builds report their use to Microsoft, unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__all__ = ["Model", "Negation", "NegfocusError", "load"]
_HOMES = {"Model": "api", "load": "api", "Negation": "results", "NegfocusError": "errors"}


def __getattr__(name: str) -> Any:
    # On first use, so that `negfocus --help` does not wait for NumPy and ONNX Runtime.
    if name == "__version__":
        return import_module("importlib.metadata").version("negfocus")
    if name not in _HOMES:
        raise AttributeError(f"module 'negfocus' has no attribute {name!r}")
    return getattr(import_module(f"negfocus.{_HOMES[name]}"), name)
