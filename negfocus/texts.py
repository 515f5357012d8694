"""The texts in whatever `annotate` is given: a list, a column, a table, or lists of tokens."""

import sys
import textwrap
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


def read_texts(given: Any, column: str | None) -> tuple[list[str], "pd.Index | None"]:
    """The texts, with an empty one for each null, and their index if they came from pandas."""
    if isinstance(given, str | bytes):
        raise TypeError("annotate takes a list of texts. For one text, write annotate([text])[0].")
    if (names := _column_names(given)) is not None:
        given = _column(given, names, "text" if column is None else column)
    elif column is not None:
        raise TypeError(f"column={column!r} is for a table, and this is a {type(given).__name__}.")
    pandas = sys.modules.get("pandas")  # whoever has a Series has imported it
    index = given.index if pandas and isinstance(given, pandas.Series) else None
    values = given.to_pylist() if hasattr(given, "to_pylist") else given  # Arrow's own values are no strings
    return [_text(value, number) for number, value in enumerate(values)], index


def _column_names(given: Any) -> list[Any] | None:
    if isinstance(given, Mapping):
        return list(given)
    return next(
        (list(getattr(given, name)) for name in ("column_names", "columns") if hasattr(type(given), name)), None
    )


def _column(table: Any, names: list[Any], name: str) -> Any:
    if names.count(name) != 1:
        problem = "several columns called" if name in names else "no column"
        found = textwrap.shorten(", ".join(map(str, names)), 300)
        raise TypeError(f"The table has {problem} {name!r}. Found: {found}. Name one with column=.")
    if isinstance(values := table[name], str) or not isinstance(values, Iterable):
        raise TypeError(f"{name!r} holds one value, and not a column. In datasets.map, set batched=True.")
    return values


def _text(value: Any, number: int) -> str:
    if isinstance(value, str):
        return str(value)
    if _is_null(value):
        return ""
    if hasattr(value, "tolist"):  # pandas reads a list in Parquet as an array
        value = value.tolist()
    if isinstance(value, list | tuple) and all(isinstance(token, str) for token in value):
        return " ".join(value)
    raise TypeError(f"Text {number} is a {type(value).__name__}, not a string or a list of tokens.")


def _is_null(value: Any) -> bool:
    pandas = sys.modules.get("pandas")
    return value is None or (isinstance(value, float) and value != value) or bool(pandas and pandas.isna(value) is True)
