"""What `annotate` returns: plain lists that also display themselves in a notebook and convert to a frame."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from typing import TYPE_CHECKING, Any, get_type_hints

from negfocus import negation as core
from negfocus.spans import Span

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

_FIELDS = [field.name for field in fields(core.Negation)]


class Negation(core.Negation):
    """One negated verb. Its fields are the dataset's columns of the same names."""

    __slots__ = ()

    @classmethod
    def of(cls, negation: core.Negation) -> "Negation":
        return cls(*(getattr(negation, name) for name in _FIELDS))

    def token_indices(self, tokens: Sequence[str]) -> dict[str, list[int]]:
        """Which of the `tokens` that were annotated stand in the cue, the verb, the scope and the focus."""
        places, start = [], -self.sentence_start
        for token in tokens:
            places.append(Span(start, start + len(token)))
            start += len(token) + 1
        cue, verb = Span(self.cue_start, self.cue_end), Span(self.verb_start, self.verb_end)
        parts = {"cue": (cue,), "verb": (verb,), "scope": self.scope, "focus": self.focus}
        return {
            name: [i for i, place in enumerate(places) if any(map(place.overlaps, spans))]
            for name, spans in parts.items()
        }

    def _repr_html_(self) -> str:
        from negfocus.display.html import negations_html

        return negations_html([(None, self)])


class Negations(list[Negation]):
    """The negations of one text, in reading order."""

    def to_pandas(self) -> "pd.DataFrame":
        """One row for each negation, with the dataset's column names."""
        return _frame(self)

    def _repr_html_(self) -> str:
        from negfocus.display.html import negations_html

        return negations_html([(None, negation) for negation in self])


class Annotations(list[Negations]):
    """The negations of each text, in the order of the texts."""

    def __init__(self, negations: Iterable[Negations] = (), index: "pd.Index | None" = None) -> None:
        super().__init__(negations)
        self._index = index  # of the texts, if they came from pandas

    def to_pandas(self) -> "pd.DataFrame":
        """One row for each negation. `text_index` is the position of its text among those annotated.

        If the texts came from pandas, each row has its text's index, so `texts.join(rows)` works.
        """
        import numpy as np

        numbered = self._numbered()
        frame = _frame([negation for _, negation in numbered])
        positions = np.array([position for position, _ in numbered], dtype=np.int64)
        frame.insert(0, "text_index", positions)
        return frame if self._index is None else frame.set_axis(self._index.take(positions))

    def to_arrow(self) -> "pa.ListArray":
        """For each text, the list of its rows. The type is the same for any texts, which `datasets.map` needs."""
        import pyarrow as pa

        rows = [[negation.to_row() for negation in negations] for negations in self]
        return pa.array(rows, pa.list_(pa.struct(_arrow_types())))

    def _repr_html_(self) -> str:
        from negfocus.display.html import negations_html

        return negations_html(self._numbered())

    def _numbered(self) -> list[tuple[int, Negation]]:
        return [(index, negation) for index, negations in enumerate(self) for negation in negations]


def _frame(negations: Sequence[Negation]) -> "pd.DataFrame":
    """Its types do not depend on its rows, so that the partitions of a Dask frame agree."""
    import pandas as pd
    import pyarrow as pa

    plain = {pa.string(): "str", pa.int64(): "int64", pa.float64(): "float64"}
    types = {name: plain.get(kind, "object") for name, kind in _arrow_types().items()}
    return pd.DataFrame([negation.to_row() for negation in negations], columns=list(types)).astype(types)


def _arrow_types() -> dict[str, "pa.DataType"]:
    import pyarrow as pa

    span = {"start": pa.int64(), "end": pa.int64()}
    types: dict[Any, pa.DataType] = {
        int: pa.int64(),
        float: pa.float64(),
        float | None: pa.float64(),
        tuple[Span, ...]: pa.list_(pa.struct(span)),
        tuple[core.Role, ...]: pa.list_(pa.struct({"label": pa.string(), "text": pa.string(), **span})),
    }
    hints = get_type_hints(core.Negation)
    return {name: types.get(hints[name], pa.string()) for name in core.COLUMNS}
