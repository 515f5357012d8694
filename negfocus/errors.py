"""The one kind of error that is shown to users without a traceback."""

from importlib.util import find_spec

_TORCH = ("torch", "torchcrf", "transformers")
_EXTRAS = {"gpu": _TORCH, "train": (*_TORCH, "onnx", "nltk"), "spacy": ("spacy",)}


class NegfocusError(Exception):
    """A problem that the user can fix. The message names the place, the cause and the way out."""


def require(extra: str, what: str) -> None:
    """Refuse, before any work starts, what needs an extra that is not installed."""
    if not has_extra(extra):
        raise NegfocusError(f"{what} needs the extra '{extra}'. Install it with: pip install 'negfocus[{extra}]'")


def has_extra(extra: str) -> bool:
    return all(find_spec(module) for module in _EXTRAS[extra])
