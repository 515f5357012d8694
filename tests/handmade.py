"""Negations and datasets that are written by hand, for tests that must not depend on a model."""

import datetime
import hashlib
import re
from dataclasses import replace

import fsspec
import pyarrow as pa

from negfocus.negation import Role, RunnerUp
from negfocus.results import Negation
from negfocus.spans import Span, join
from negfocus_storage.dataset.layout import PAIR
from negfocus_storage.index.embedded import with_index
from negfocus_storage.parquet import to_parquet
from negfocus_storage.schema import SCHEMAS


def negation(marked, focus_role, lemma=None, confidence=0.9, affirmative=None, kind=None, **more):
    """`marked` gives each part as ⟦LABEL words⟧: the roles, the verb V and the cue NEG."""
    sentence, spans = "", {}
    for plain, label, words in re.findall(r"([^⟦]*)(?:⟦(\S+) ([^⟧]*)⟧)?", marked):
        sentence += plain
        if label:
            spans[label] = Span(len(sentence), len(sentence) + len(words))
        sentence += words
    cue, verb, focus = spans.pop("NEG"), spans["V"], spans[focus_role]
    before = Span(min(spans.values()).start, len(sentence[: cue.start].rstrip()))
    scope = tuple(span for span in (before, Span(cue.end + 1, max(spans.values()).end)) if span.start < span.end)
    plain = Negation(
        sentence=sentence,
        sentence_start=0,
        cue=cue.of(sentence),
        cue_start=cue.start,
        cue_end=cue.end,
        verb=verb.of(sentence),
        verb_lemma=lemma or verb.of(sentence),
        verb_start=verb.start,
        verb_end=verb.end,
        roles=tuple(Role(label, at, at.of(sentence)) for label, at in spans.items() if label != "V"),
        scope=scope,
        scope_text=join(scope, sentence),
        focus=(focus,),
        focus_text=focus.of(sentence),
        focus_role=focus_role,
        focus_confidence=confidence,
        mood="assert",
        affirmative=affirmative,
        affirmative_kind=kind,
        model_version="handmade",
        subject=min(spans.values()).of(sentence),
        affirmative_reason="written by hand",
        runners_up=(RunnerUp("V", verb.of(sentence), 0.07),),
    )
    return replace(plain, **more)


def article(*negations, date=None, source="news/a.jsonl", title=None, url=None, words=100, **more):
    published = date and datetime.date.fromisoformat(date)
    return {"source": source, "title": title, "url": url, "published": published, "words": words} | more, negations


def write_table(dataset, table, rows, name="part-000000", metadata=None):
    schema = SCHEMAS[table].with_metadata(metadata or SCHEMAS[table].metadata)
    filesystem, folder = fsspec.url_to_fs(f"{dataset}/{table}")
    filesystem.makedirs(folder, exist_ok=True)
    content = to_parquet(pa.Table.from_pylist(rows, schema))
    filesystem.pipe_file(f"{folder}/{name}.parquet", with_index(content, table) if table in PAIR else content)


def write_dataset(dataset, articles, rejects=(), runs=()):
    """Every article has the same doc_id, and every table also has a file without rows."""
    documents, negations = [], []
    for number, (fields, found) in enumerate(articles):
        fields = {"document_key": f"d{number}", "doc_id": "1", "run_id": "r1"} | fields
        text_hash = hashlib.sha256(repr(found or number).encode()).hexdigest()
        documents.append({"text_hash": text_hash, "story": text_hash, "negations": len(found)} | fields)
        negations += [fields | item.to_row() | {"negation_id": f"d{number}-{i}"} for i, item in enumerate(found)]
    started = datetime.datetime(2026, 4, 1, 2, 30, tzinfo=datetime.UTC)
    runs = runs or [{"run_id": "r1", "status": "completed", "started": started, "model_version": "handmade"}]
    for table, rows in {"negations": negations, "documents": documents, "rejects": rejects, "runs": runs}.items():
        write_table(dataset, table, list(rows))
        write_table(dataset, table, [], "part-000001")
    return str(dataset)


BRIDGE = negation(
    "⟦ARG1 The bridge⟧ will ⟦NEG not⟧ ⟦V reopen⟧ ⟦ARGM-TMP until May⟧, it said.",
    "ARGM-TMP",
    confidence=0.95,
    affirmative="The bridge will reopen, but not until May.",
    kind="restricted",
)
BANK = negation(
    "⟦ARG0 The central bank⟧ did⟦NEG n’t⟧ ⟦V pay⟧ ⟦ARG1 the café⟧.",
    "ARG1",
    confidence=0.6,
    affirmative="The central bank paid something, but not the café.",
    kind="open",
)
BANKERS = negation("⟦ARG1 Bankers⟧ were ⟦NEG never⟧ ⟦V paid⟧ ⟦ARG0 by the bank⟧.", "V", "pay", confidence=0.4)
GROCER = negation(
    "⟦ARG0 The grocer (U.K.)⟧ ⟦NEG no longer⟧ ⟦V sells⟧ ⟦ARG1 coal⟧.",
    "ARG1",
    "sell",
    confidence=0.8,
    affirmative="The grocer (U.K.) used to sell coal.",
    kind="temporal",
)
# The first is a syndicated copy of the second.
NEWS = [
    article(BRIDGE, date="2026-03-01", title="Bridge shut", url="https://example.com/copy", source="news/b.jsonl"),
    article(BRIDGE, date="2026-01-31", title="Bridge stays shut", url="https://www.example.org/bridge"),
    article(BANK, BANKERS, date="2026-03-31", title="Bank in arrears", url="http://example.org/bank", words=200),
    article(GROCER, source="news/b.jsonl"),
    article(date="2026-01-05", title="All is well", words=500),
]

CLINICS = negation(
    "⟦ARG0 It⟧ will ⟦NEG not⟧ ⟦V close⟧ ⟦ARG1 clinics⟧ ⟦ARGM-TMP until 2028⟧, the ministry said.",
    "ARGM-TMP",
    affirmative="It will close clinics in 2028.",
    kind="restricted",
    speaker="the ministry",
    affirmative_confidence=0.93,
    instead="shorter hours",
    open_reading="It will close clinics [at some time], but not until 2028.",
    before="Villages are worried.",
    after="It plans shorter hours first.",
)
CLINICS_WITH_DATELINE = negation(
    "PORT (Wire) - ⟦ARG0 It⟧ will ⟦NEG not⟧ ⟦V close⟧ ⟦ARG1 clinics⟧ ⟦ARGM-TMP until 2028⟧ — the ministry said",
    "ARGM-TMP",
    speaker="The Ministry",
)
WRONGDOING = negation(
    "⟦ARG0 The ministry⟧ ⟦NEG denied⟧ any ⟦V wrongdoing⟧.",
    "V",
    cue_kind="lexical",
    speaker="The ministry",
    sentence_start=200,
)
QUESTION = negation("Did ⟦ARG0 Müller⟧ ⟦NEG not⟧ ⟦V know⟧?", "V", mood="question", speaker="a juror")
# One story in four articles, of which the earliest lacks the second denial, and one other story.
WIRE = [
    article(CLINICS_WITH_DATELINE, WRONGDOING, date="2026-03-04", story="s", meta={"Outlet": "Gazette"}, run_id="r2"),
    article(
        CLINICS,
        date="2026-03-03",
        story="s",
        title="Clinics stay open",
        url="https://wire.example.org/1",
        meta={"outlet": "Wire", "section": "Health; Politics"},
    ),
    article(CLINICS, WRONGDOING, date="2026-03-05", story="s", url="https://www.post.example/1", run_id="r3"),
    article(CLINICS, date="2026-03-06", story="s", meta={"publication": "GAZETTE"}, run_id="r3"),
    article(QUESTION, date="2026-03-09", meta={"outlet": "Gazette", "Section": "Courts"}, run_id="r2"),
]
