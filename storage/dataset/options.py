"""Which reading options each input gets."""

import json
import os
from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import Any

from pydantic import ValidationError

from negfocus.errors import NegfocusError
from negfocus_storage.readers.records import ReadOptions
from negfocus_storage.urls import public_name


class InputOptions:
    """Those of the run, and for an input that `own` names, its own on top."""

    def __init__(self, shared: ReadOptions | None = None, own: Mapping[str, Mapping[str, Any]] | None = None) -> None:
        self._shared = shared or ReadOptions()
        self._own = {public_name(pattern): dict(options) for pattern, options in (own or {}).items()}
        # Resolved here, since a worker may have another working folder.
        self._paths = {pattern: os.path.realpath(os.path.expanduser(pattern)) for pattern in self._own}  # noqa: PTH111
        for options in self._own.values():
            read_options(options)

    def _patterns_of(self, source: str) -> list[str]:
        """A pattern names an input, or a folder above it, in full or by the end of its name. It may be a glob."""
        return [pattern for pattern, path in self._paths.items() if _names(pattern, source) or _names(path, source)]

    def unused(self, sources: list[str]) -> list[str]:
        used = {pattern for source in sources for pattern in self._patterns_of(source)} if self._own else set()
        return [pattern for pattern in self._own if pattern not in used]

    def of(self, source: str) -> ReadOptions:
        return read_options(self._shared.model_dump() | own) if (own := self._own_of(source)) else self._shared

    def to_json(self, source: str) -> str:
        """Its options that differ from the defaults, and under `own` the names of those that were given for it."""
        options = self.of(source).model_dump(exclude_defaults=True)
        return json.dumps(options | ({"own": sorted(own)} if (own := self._own_of(source)) else {}))

    def _own_of(self, source: str) -> dict[str, Any]:
        return {name: value for pattern in self._patterns_of(source) for name, value in self._own[pattern].items()}


def read_options(values: Mapping[str, Any]) -> ReadOptions:
    if unknown := values.keys() - ReadOptions.model_fields.keys():
        raise NegfocusError(f"{min(unknown)} is no reading option. They are: {', '.join(ReadOptions.model_fields)}.")
    try:
        return ReadOptions(**values)
    except ValidationError as error:
        first = error.errors()[0]
        own_words = first["msg"].removeprefix("Value error, ")
        raise NegfocusError(
            own_words if first["type"] == "value_error" else f"{first['loc'][0]}: {own_words}."
        ) from None


def _names(pattern: str, source: str) -> bool:
    pattern, source = f"/{pattern.strip('/')}/", f"/{source.strip('/')}/"
    return pattern in source or fnmatchcase(source, f"*{pattern}")
