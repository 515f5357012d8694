"""Hands the rows that the filters keep to a format's writer."""

from collections.abc import Iterator
from pkgutil import resolve_name

from negfocus.errors import NegfocusError
from negfocus_storage.export import FORMATS, Row
from negfocus_storage.query.answers import answer_to
from negfocus_storage.query.carriers import with_carriers
from negfocus_storage.query.files import repeated_if_rewritten
from negfocus_storage.query.filters import Filters
from negfocus_storage.query.listing import NEWEST_FIRST
from negfocus_storage.query.views import PLACE, open_views
from negfocus_storage.saving import check_suffix, saving

_WHOLE_SENTENCES = """internal.all_negations
SEMI JOIN (SELECT file_index, document_key, sentence_start FROM internal.kept_negations)
USING (file_index, document_key, sentence_start)"""


def write_export(dataset: str, format_name: str, out: str, filters: Filters | None = None) -> int:
    """Returns the number of negations."""
    check_suffix(out, FORMATS[format_name].suffixes, "Or choose another --format.")
    return repeated_if_rewritten(lambda: _write(dataset, format_name, out, filters))


def _write(dataset: str, format_name: str, out: str, filters: Filters | None) -> int:
    chosen = FORMATS[format_name]
    write, count = resolve_name(chosen.writer), 0
    with open_views(dataset, filters, with_documents=False) as views:
        negations = _WHOLE_SENTENCES if chosen.whole_sentences else "internal.kept_negations"
        if (most := chosen.most_rows) and views.execute("SELECT 1 FROM negations LIMIT 1 OFFSET ?", [most]).fetchall():
            raise NegfocusError(
                f"More than {most:,} negations match, which is all that {format_name} holds. Add a filter."
            )
        if chosen.with_carriers:
            negations = f"({with_carriers(views, negations)})"

        def rows() -> Iterator[Row]:
            nonlocal count
            sql = f"SELECT * EXCLUDE ({PLACE}) FROM {negations} ORDER BY {NEWEST_FIRST}"
            for row in answer_to(views.connection, sql).records():
                count += 1
                yield row

        with saving(out) as path:
            write(rows(), path)
    return count
