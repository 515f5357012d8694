"""The dataset's tables. Changing a column here changes the format."""

import pyarrow as pa

FORMAT_VERSION = 1
FORMAT_KEY = b"negfocus.format_version"

_SPAN = [("start", pa.int32()), ("end", pa.int32())]
_ARTICLE = [
    ("doc_id", pa.string()),
    ("source", pa.string()),
    ("title", pa.string()),
    ("url", pa.string()),
    ("published", pa.date32()),
]
_ORIGIN = [("model_version", pa.string()), ("run_id", pa.string())]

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
    ],
}

SCHEMAS = {name: pa.schema(columns, {FORMAT_KEY: str(FORMAT_VERSION)}) for name, columns in _COLUMNS.items()}
