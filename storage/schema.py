"""The dataset's tables. Changing a column here changes the format."""

import pyarrow as pa

FORMAT_VERSION = 2
FORMAT_KEY = b"negfocus.format_version"
# A query decodes only the pages that hold a row which passes its filters. DuckDB takes as many rows at a time.
PAGE_ROWS = 2048

_SPAN = [("start", pa.int32()), ("end", pa.int32())]
_ARTICLE = [
    ("doc_id", pa.string()),
    ("source", pa.string()),
    ("title", pa.string()),
    ("url", pa.string()),
    ("published", pa.date32()),
]
_ORIGIN = [("model_version", pa.string()), ("run_id", pa.string())]
_META = ("meta", pa.map_(pa.string(), pa.string()))
_STAGES = ("stages", pa.string())  # such as "alternatives=2 cues=all reader=1 text=1"

_COLUMNS = {
    "negations": [
        ("negation_id", pa.string()),
        *_ARTICLE,
        ("sentence", pa.string()),
        ("sentence_start", pa.int32()),
        ("cue", pa.string()),
        ("cue_start", pa.int32()),
        ("cue_end", pa.int32()),
        ("verb", pa.string()),
        ("verb_lemma", pa.string()),
        ("verb_start", pa.int32()),
        ("verb_end", pa.int32()),
        ("roles", pa.list_(pa.struct([("label", pa.string()), ("text", pa.string()), *_SPAN]))),
        ("scope", pa.list_(pa.struct(_SPAN))),
        ("scope_text", pa.string()),
        ("focus", pa.list_(pa.struct(_SPAN))),
        ("focus_text", pa.string()),
        ("focus_role", pa.string()),
        ("focus_confidence", pa.float64()),
        ("mood", pa.string()),
        ("affirmative", pa.string()),
        ("affirmative_kind", pa.string()),
        *_ORIGIN,
        ("subject", pa.string()),
        ("document_key", pa.string()),
        ("cue_kind", pa.string()),
        ("speaker", pa.string()),
        ("affirmative_confidence", pa.float64()),
        ("instead", pa.string()),
        ("open_reading", pa.string()),
        ("before", pa.string()),
        ("after", pa.string()),
        _META,
        _STAGES,
    ],
    "documents": [
        ("document_key", pa.string()),  # unique, which an input's own ids need not be
        *_ARTICLE,
        ("place", pa.string()),
        ("text_hash", pa.string()),
        ("text", pa.string()),
        ("words", pa.int32()),
        ("sentences", pa.int32()),
        ("negations", pa.int32()),
        *_ORIGIN,
        _META,
        _STAGES,
        ("story", pa.string()),  # shared by wire copies, also those that differ a little
        ("fingerprint", pa.string()),  # tells how much two texts have in common
        ("bands", pa.list_(pa.int32())),  # near copies share one, so they are found without comparing all pairs
        ("other_keys", pa.list_(pa.string())),  # of records that are this article too, such as its old versions
    ],
    "rejects": [
        ("source", pa.string()),
        ("place", pa.string()),
        ("kind", pa.string()),
        ("reason", pa.string()),
        ("run_id", pa.string()),
    ],
    "runs": [
        ("run_id", pa.string()),
        ("status", pa.string()),
        ("error", pa.string()),
        ("started", pa.timestamp("us", "UTC")),
        ("seconds", pa.float64()),
        ("parameters", pa.string()),  # JSON
        ("model_version", pa.string()),
        ("inputs", pa.int64()),
        ("inputs_skipped", pa.int64()),
        ("inputs_failed", pa.int64()),
        ("shards", pa.int64()),
        ("documents", pa.int64()),
        ("words", pa.int64()),
        ("sentences", pa.int64()),
        ("negations", pa.int64()),
        ("rejects", pa.int64()),
        ("parse_seconds", pa.float64()),
        ("infer_seconds", pa.float64()),
        ("write_seconds", pa.float64()),
        ("command", pa.string()),  # annotate or forget
        ("version", pa.string()),  # of the package
        _STAGES,
        ("added", pa.int64()),  # this and the rest count articles
        ("replaced", pa.int64()),
        ("refreshed", pa.int64()),
        ("removed", pa.int64()),
        ("known", pa.int64()),
    ],
}

SCHEMAS = {name: pa.schema(columns, {FORMAT_KEY: str(FORMAT_VERSION)}) for name, columns in _COLUMNS.items()}

# What a row of format 1 has in the columns that it lacks, as SQL. Those not named here are null.
FORMAT_1_DEFAULTS = {"cue_kind": "'verbal'", "story": "text_hash", "command": "'annotate'"}
