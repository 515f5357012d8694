"""What filters keep, worked out slowly from rows that pyarrow reads, with no index and no SQL."""

import re
from datetime import date

import pyarrow.parquet as pq


def read_rows(folder, table):
    return [row for path in sorted((folder / table).glob("*.parquet")) for row in pq.read_table(path).to_pylist()]


def has(text, phrase):
    pattern = re.escape(phrase).replace(r"\*", r"\w*")
    return re.search(rf"(?<!\w){pattern}(?!\w)", text or "", re.IGNORECASE)


def field(row, name):
    fields = {key.lower(): value for key, value in row.get("meta") or ()}
    host = row["url"] and row["url"].split("/")[2].removeprefix("www.")
    return (fields.get(name, fields.get("publication", host) if name == "outlet" else "") or "").lower()


def statement(row):
    start = min(row["cue_start"], row["verb_start"], *(span["start"] for span in row["scope"]))
    ends = (max((span["end"] for span in row["scope"]), default=0), None)
    scope, rest = (re.sub("[^a-z0-9]", "", row["sentence"][start:end].lower()) for end in ends)
    return row["verb_lemma"], rest[: max(len(scope), 60)]


def plain_scan(folder, filters):
    """The keys of the documents, and by their ids the negations, each with its copies and who carried them."""
    runs = [run for run in read_rows(folder, "runs") if run.get("command") != "forget"]
    last_run = max(runs, key=lambda run: run["started"])["run_id"]

    def article_passes(row):
        fields = filters.fields.items()
        return (
            all(any(f"; {value.lower()}; " in f"; {field(row, name)}; " for value in own) for name, own in fields)
            and (not filters.since or (row["published"] or date.min) >= filters.since)
            and (not filters.until or (row["published"] or date.max) <= filters.until)
            and (not filters.new_since or row["run_id"] == last_run)
        )

    def passes(row):
        searches = [[part.strip() for part in search.split('"') if part.strip()] for search in filters.searches]
        return (
            article_passes(row)
            and (not searches or any(all(has(row["sentence"], phrase) for phrase in own) for own in searches))
            and (not filters.speakers or any(has(row.get("speaker"), name) for name in filters.speakers))
            and (not filters.subject or has(row["subject"], filters.subject))
            and (not filters.moods or row["mood"] in filters.moods)
        )

    def earliest(rows, group):
        firsts = {}
        return [row for row in rows if firsts.setdefault(group(row), row["document_key"]) == row["document_key"]]

    def story(row):
        return stories.get(row["document_key"]) or row["document_key"]

    def claim(row):
        return story(row), statement(row)

    every_document = sorted(read_rows(folder, "documents"), key=lambda row: row["published"] or date.max)
    stories = {row["document_key"]: row.get("story", row["text_hash"]) for row in every_document}
    ranks = {key: rank for rank, key in enumerate(stories)}
    every_negation = sorted(read_rows(folder, "negations"), key=lambda row: ranks.get(row["document_key"], -1))
    documents, negations = list(filter(article_passes, every_document)), list(filter(passes, every_negation))
    keys = {row["document_key"] for row in (earliest(documents, story) if filters.unique else documents)}
    if filters.unique and (filters.searches or filters.speakers or filters.subject):
        negations = earliest(negations, claim)
    else:
        copies = {row["document_key"] for row in documents} - keys
        negations = [row for row in negations if row["document_key"] not in copies]
    carried = {}
    for row in every_negation:
        carried.setdefault(claim(row), {})[row["document_key"]] = field(row, "outlet")
    outlets = {one: (len(own), "; ".join(filter(None, dict.fromkeys(own.values())))) for one, own in carried.items()}
    return keys, {row["negation_id"]: outlets[claim(row)] for row in negations}
