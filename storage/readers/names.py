"""Field names and values, whatever their spelling or type."""

import math
import re
from functools import lru_cache
from typing import Any

from negfocus_storage.readers.records import encodable

_PADDING = re.compile(r"[\s_\-\ufeff\u200b]+")


@lru_cache(maxsize=1024)
def key(name: str) -> str:
    """What is left of a name without its case and padding, so that `publishedAt` is `published_at`."""
    return _PADDING.sub("", name).casefold()


def scalar(value: Any) -> str | None:
    match value:
        case None | bool() | list() | dict() | tuple():
            return None
        case float() if not math.isfinite(value):
            return None
        case float() if value.is_integer():
            return str(int(value))  # pandas turns a column of integers with a gap into floats
        case bytes():
            return value.decode("utf-8", "backslashreplace")
    return encodable(str(value).strip())
