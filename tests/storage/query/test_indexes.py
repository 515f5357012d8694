"""Queries through the indexes give what a plain scan of the rows gives."""

import os
import random
import re
import resource
from dataclasses import replace
from datetime import date

import pyarrow.parquet as pq
import pytest

from negfocus.errors import NegfocusError
from negfocus_storage import parquet
from negfocus_storage.dataset.forgetting import forget
from negfocus_storage.index import sections
from negfocus_storage.index.embedded import MARK
from negfocus_storage.query.filters import Filters
from negfocus_storage.query.listing import list_negations
from negfocus_storage.query.views import open_views
from tests.handmade import BRIDGE, NEWS, write_dataset, write_table
from tests.nights import night, save, stories, story, text_of

WORDS = ["bank", "Bank", "banker", "banks,", "central", "the", "won't", "U.K.", "5%", "mayor", "x"]
SOUGHT = ["bank", "bank*", "b*", "central", "won't", "won", "u.k.", "5%", "the", "zebra", "x"]
DAYS = [date(2026, 3, day) for day in range(1, 6)]


def random_dataset(folder, chance):
    """Each table's rows, in the order of the files. Some files are saved anew by another program, without an index."""

    def text(most):
        return " ".join(chance.choices(WORDS, k=chance.randint(1, most)))

    statements = [(f"{number} {text(7)}", chance.choice(["pay", "sell"])) for number in range(12)]
    tables = {"documents": [], "negations": []}
    write_dataset(folder, [])
    for part in range(5):
        own = {"documents": [], "negations": []}
        for number in range(chance.choice([0, 3, 25, 25])):
            meta = {
                chance.choice(["outlet", "Publication"]): chance.choice("XYZ"),
                "Desk": chance.choice(["a", "A; b"]),
            }
            article = {
                "document_key": f"{part}-{number}",
                "published": chance.choice([None, *DAYS[part : part + 2]]),
                "meta": chance.choice([meta, meta, None]),
                "url": "https://www.x/1",
                "run_id": chance.choice(["r1", "other"]),
            }
            own["documents"].append(article | {"story": chance.choice([None, *"abcdefgh"])})
            for sentence, verb in chance.sample(statements, chance.randint(0, 4)):
                row = replace(
                    BRIDGE, sentence=sentence, verb_lemma=verb, speaker=chance.choice([None, text(3)])
                ).to_row()
                row |= {"subject": text(2), "mood": chance.choice(["assert", "question"])}
                own["negations"].append(row | article | {"negation_id": f"{part}-{len(own['negations'])}"})
        for table, rows in own.items():
            write_table(folder, table, rows, f"part-{part:06}")
            tables[table] += rows
            if chance.random() < 0.3:
                pq.write_table(pq.read_table(path := folder / table / f"part-{part:06}.parquet"), path)
    return tables


def random_filters(chance):
    def phrase():
        return " ".join(chance.choices(SOUGHT, k=chance.choice([1, 1, 2])))

    every = {
        "searches": [f'"{phrase()}" {chance.choice(["", *SOUGHT])}' for _ in range(chance.randint(1, 2))],
        "speakers": [phrase(), phrase()],
        "subject": phrase(),
        "where": chance.sample(["outlet=x", "outlet=Y", "desk=B", "desk=a; b", "desk=a"], chance.randint(1, 2)),
        "moods": ["assert"],
        "since": DAYS[1],
        "until": DAYS[3],
        "new_since": "last",
    }
    return Filters(**dict(chance.sample(list(every.items()), chance.randint(0, 3))), unique=chance.random() < 0.6)


def has(text, phrase):
    pattern = re.escape(phrase).replace(r"\*", r"\w*")
    return re.search(rf"(?<!\w){pattern}(?!\w)", text or "", re.IGNORECASE)


def field(row, name):
    fields = {key.lower(): value for key, value in (row["meta"] or {}).items()}
    return fields.get(name, fields.get("publication", "x") if name == "outlet" else "")


def plain_scan(tables, filters):
    """The keys of the documents, and the negations' ids, each with the outlets that carried it."""

    def article_passes(row):
        return (
            all(
                any(f"; {v}; ".lower() in f"; {field(row, n)}; ".lower() for v in own)
                for n, own in filters.fields.items()
            )
            and (not filters.since or (row["published"] or date.min) >= filters.since)
            and (not filters.until or (row["published"] or date.max) <= filters.until)
            and (not filters.new_since or row["run_id"] == "r1")
        )

    def passes(row):
        searches = [[part.strip() for part in search.split('"') if part.strip()] for search in filters.searches]
        return (
            (not searches or any(all(has(row["sentence"], phrase) for phrase in own) for own in searches))
            and (not filters.speakers or any(has(row["speaker"], name) for name in filters.speakers))
            and (not filters.subject or has(row["subject"], filters.subject))
            and (not filters.moods or row["mood"] in filters.moods)
        )

    def earliest(rows, group):
        firsts = {}
        return [row for row in rows if firsts.setdefault(group(row), row["document_key"]) == row["document_key"]]

    def story_of(row):
        return told[row["document_key"]] or row["document_key"]

    def claim(row):
        return story_of(row), row["sentence"]

    every = {name: sorted(rows, key=lambda row: row["published"] or date.max) for name, rows in tables.items()}
    told = {row["document_key"]: row["story"] for row in every["documents"]}
    documents = list(filter(article_passes, every["documents"]))
    negations = list(filter(passes, filter(article_passes, every["negations"])))
    keys = {row["document_key"] for row in (earliest(documents, story_of) if filters.unique else documents)}
    if filters.unique and (filters.searches or filters.speakers or filters.subject):
        negations = earliest(negations, claim)
    else:
        negations = [row for row in negations if row["document_key"] in keys]
    carried = {}
    for row in every["negations"]:
        carried.setdefault(claim(row), []).append(field(row, "outlet").lower())
    outlets = {one: (len(own), "; ".join(dict.fromkeys(own))) for one, own in carried.items()}
    return keys, {row["negation_id"]: outlets[claim(row)] for row in negations}


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", 4))))
def test_any_filters_keep_what_a_plain_scan_keeps(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(sections, "_BLOCK_PLACES", 16)
    monkeypatch.setattr(parquet, "_PAGE_ROWS", 8)
    chance = random.Random(seed)
    tables = random_dataset(tmp_path, chance)
    for filters in (random_filters(chance) for _ in range(10)):
        keys, negations = plain_scan(tables, filters)
        with open_views(str(tmp_path), filters) as views:
            assert {key for (key,) in views.execute("SELECT document_key FROM documents").fetchall()} == keys, filters
        limit = chance.choice([None, None, 5])
        with list_negations(str(tmp_path), ["negation_id", "copies", "carried_by"], filters, limit) as answer:
            found = [(row["negation_id"], (row["copies"], row["carried_by"].lower())) for row in answer.records()]
        assert len(set(found)) == len(found) == len(list(negations)[:limit]), filters
        assert set(found) <= negations.items(), filters


def found_in(out, word):
    with open_views(str(out), Filters(searches=[word])) as views:
        return [doc_id for (doc_id,) in views.execute("SELECT doc_id FROM negations ORDER BY 1").fetchall()]


@pytest.mark.parametrize("how", ["forget", "prune", "edit"])
def test_the_index_follows_the_rows(tmp_path, how):
    news, out = tmp_path / "a.jsonl", tmp_path / "out"
    secret = story(1, text=f"Aardvark will not pay. {text_of(1)}")
    night(save(news, [secret]), out)
    night(save(news, [secret, *stories([2])]), out)
    night(news, out, model="other", refresh=True)
    file = out / "negations" / "part-000000.parquet"
    assert found_in(out, "aardvark") == ["s1"]
    assert all(mark in file.read_bytes() for mark in (MARK, b"aardvark"))

    if how == "forget":
        forget(str(out), doc_ids=["s1"])
    else:
        night(save(news, stories([1, 2] if how == "edit" else [2])), out, prune=how == "prune")
    assert found_in(out, "aardvark") == []
    assert found_in(out, "not") == (["s1", "s2"] if how == "edit" else ["s2"])
    assert not any(b"aardvark" in path.read_bytes().lower() for path in out.rglob("*") if path.is_file())


def test_a_query_keeps_its_rows_while_a_run_replaces_their_files(tmp_path):
    night(save(tmp_path / "a.jsonl", stories(range(9))), out := tmp_path / "out")
    with open_views(str(out), Filters(searches=["not"], unique=True)) as views:
        forget(str(out), doc_ids=["s0", "s4"])
        assert views.execute("SELECT count(*) FROM negations JOIN documents USING (document_key)").fetchall() == [(9,)]


def test_more_files_than_can_be_open_are_read_all_the_same(tmp_path, monkeypatch):
    def refuse(*_):
        raise ValueError

    monkeypatch.setattr(resource, "getrlimit", lambda _: (4, 4))
    monkeypatch.setattr(resource, "setrlimit", refuse)
    assert found_in(write_dataset(tmp_path / "it's [new]", NEWS), "bridge") == ["1", "1"]


def test_a_damaged_index_is_named(tmp_path):
    file = tmp_path / "negations" / "part-000000.parquet"
    write_dataset(tmp_path, NEWS)
    file.write_bytes(file.read_bytes().replace(b'"sections"', b"\0" * 10))
    with pytest.raises(NegfocusError, match=r"part-000000\.parquet cannot be read"):
        found_in(tmp_path, "bridge")
