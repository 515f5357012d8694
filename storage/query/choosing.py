"""The filters that a table's indexes answer: words, the input's fields, dates and runs."""

import datetime
from collections.abc import Sequence

import numpy as np

from negfocus_storage.index.embedded import Index, Mask
from negfocus_storage.index.fields import field_phrase
from negfocus_storage.index.words import Phrase
from negfocus_storage.query.filters import Filters
from negfocus_storage.query.indexes import Chosen, Indexes


def choose_rows(indexes: Indexes, filters: Filters, runs: Sequence[str] | None) -> Chosen:
    """`runs` are those that count as new."""
    first, last = (filters.since or datetime.date.min).toordinal(), (filters.until or datetime.date.max).toordinal()
    sought: list[tuple[str, list[list[Phrase]]]] = [] if runs is None else [("run", [[(run,)] for run in runs])]
    sought += [("fields", [[field_phrase(name, one)] for one in values]) for name, values in filters.fields.items()]

    def choose(_: int, index: Index) -> Mask | None:
        chosen = np.ones(index.rows, np.bool_)
        if filters.since or filters.until:
            if not (index.days and index.days[0] <= last and first <= index.days[1]):
                return None
            days = index.numbers("day")
            chosen = (first <= days) & (days <= last)
        for section, choices in (*sought, *words):
            if not (chosen := index.find(section, choices, chosen)).any():
                break
        return chosen if chosen.any() else None

    words = filters.words.items() if indexes.table == "negations" else ()
    return indexes.each(choose)
