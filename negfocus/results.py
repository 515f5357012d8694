"""What `annotate` returns: plain lists that also display themselves in a notebook and convert to a frame."""

from dataclasses import fields
from typing import TYPE_CHECKING, Any

from negfocus import negation as core

if TYPE_CHECKING:
    import pandas as pd

_FIELDS = [field.name for field in fields(core.Negation)]


class Negation(core.Negation):
    """One negated verb. Its fields are the dataset's columns of the same names."""

    __slots__ = ()

    @classmethod
    def of(cls, negation: core.Negation) -> "Negation":
        return cls(*(getattr(negation, name) for name in _FIELDS))

    def _repr_html_(self) -> str:
        from negfocus.display.html import negations_html

        return negations_html([(None, self)])


class Negations(list[Negation]):
    """The negations of one text, in reading order."""

    def to_pandas(self) -> "pd.DataFrame":
        """One row for each negation, with the dataset's column names."""
        return _frame([negation.to_row() for negation in self], [*core.COLUMNS])

    def _repr_html_(self) -> str:
        from negfocus.display.html import negations_html

        return negations_html([(None, negation) for negation in self])


class Annotations(list[Negations]):
    """The negations of each text, in the order of the texts."""

    def to_pandas(self) -> "pd.DataFrame":
        """One row for each negation. `text_index` is the position of its text among those annotated."""
        rows = [{"text_index": index, **negation.to_row()} for index, negation in self._numbered()]
        return _frame(rows, ["text_index", *core.COLUMNS])

    def _repr_html_(self) -> str:
        from negfocus.display.html import negations_html

        return negations_html(self._numbered())

    def _numbered(self) -> list[tuple[int, Negation]]:
        return [(index, negation) for index, negations in enumerate(self) for negation in negations]


def _frame(rows: list[dict[str, Any]], columns: list[str]) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(rows, columns=columns)
