"""Prefect's settings as each task is sent them. Left to Prefect, they cost every task a quarter of a second."""

import os
import pickle
import ssl
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from prefect.context import SettingsContext, get_settings_context

from negfocus_tasks.api import is_loopback


def task_settings() -> SettingsContext:
    """Tasks that are submitted within it have the current settings, which each worker validates only once."""
    current = get_settings_context()
    return _Sending(profile=current.profile, settings=current.settings, sent=_Sent(pickle.dumps(current.serialize())))


class _Sent(Mapping[str, Any]):
    """Opened where it is used, since what is not set here comes from the worker's own environment."""

    def __init__(self, pickled: bytes) -> None:
        self._pickled = pickled

    def __getitem__(self, name: str) -> Any:
        return _opened(self._pickled)[name]

    def __iter__(self) -> Iterator[str]:
        return iter(("profile", "settings"))

    def __len__(self) -> int:
        return 2


class _Sending(SettingsContext):
    sent: _Sent

    def serialize(self, include_secrets: bool = True) -> Any:
        return self.sent


@lru_cache(maxsize=4)
def _opened(pickled: bytes) -> dict[str, Any]:
    context = SettingsContext(**pickle.loads(pickled))
    settings, api = context.settings, context.settings.api
    # A task makes two clients, and each parses every authority's certificate even for plain HTTP. One is enough.
    if api.url and api.url.startswith("http://") and is_loopback(api.url) and (one := _any_certificate()):
        settings = settings.model_copy(update={"api": api.model_copy(update={"ssl_cert_file": str(one)})})
    return {"profile": context.profile, "settings": settings}


def _any_certificate() -> Path | None:
    folder = ssl.get_default_verify_paths().capath
    return next((path for path in Path(folder).glob("*.0") if os.access(path, os.R_OK)), None) if folder else None
