"""Queries give what a plain scan of the rows gives, whatever has become of the indexes. Set SEEDS to try more."""

import os
import random
import resource
import shutil
from dataclasses import replace
from datetime import date

import fsspec
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

from negfocus_flows.cli import app
from negfocus_storage import parquet
from negfocus_storage.dataset.forgetting import forget
from negfocus_storage.dataset.layout import PAIR
from negfocus_storage.dataset.parts import FULL_ROWS
from negfocus_storage.index import sections
from negfocus_storage.index.embedded import MARK, with_index
from negfocus_storage.query import row_ids, views
from negfocus_storage.query.filters import Filters
from negfocus_storage.query.listing import list_negations
from negfocus_storage.query.views import open_views
from negfocus_storage.schema import SCHEMAS
from tests.handmade import BRIDGE, write_dataset, write_table
from tests.nights import killed_at, night, save, stories, story, text_of
from tests.running import ROOT
from tests.storage.query.plain_scan import plain_scan

SEEDS = range(int(os.environ.get("SEEDS", 2)))
WORDS = ["bank", "Bank", "banker", "banks,", "central", "the", "won't", "U.K.", "5%", "mayor", "x", "é"]
SOUGHT = ["bank", "bank*", "b*", "central", "won't", "won", "u.k.", "5%", "the", "the", "not", "zebra", "x"]
DAYS = [date(2026, 3, day) for day in range(1, 6)]


@pytest.fixture(autouse=True)
def _small_blocks(monkeypatch):
    monkeypatch.setattr(sections, "_BLOCK_PLACES", 16)
    monkeypatch.setattr(parquet, "PAGE_ROWS", 8)
    monkeypatch.setattr(row_ids, "PAGE_ROWS", 64)
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)


def random_meta(chance):
    return {chance.choice(["outlet", "Publication"]): chance.choice("XYZ"), "Desk": chance.choice(["a", "A; b"])}


def random_dataset(folder, chance):
    """One article in ten has its negations stored and nothing else, as a crash leaves it."""

    def text(most):
        return " ".join(chance.choices(WORDS, k=chance.randint(1, most)))

    statements = [(f"{number} {text(7)}", chance.choice(["pay", "sell"])) for number in range(12)]
    write_dataset(folder, [])
    for part, size in enumerate(chance.sample([0, 3, 25, 25, 40], 5)):
        documents, negations = [], []
        for number in range(size):
            article = {
                "document_key": f"{part}-{number}",
                "published": chance.choice([None, *DAYS[part : part + 2]]),
                "meta": random_meta(chance) if chance.random() < 0.7 else None,
                "url": "https://www.x/1",
                "run_id": chance.choice(["r1", "other"]),
            }
            documents += [article | {"story": chance.choice([None, *"abcdefgh"])}] * (chance.random() < 0.9)
            for sentence, verb in chance.sample(statements, chance.randint(0, 4)):
                row = replace(BRIDGE, sentence=sentence, verb_lemma=verb, subject=text(2)).to_row()
                row |= {"speaker": chance.choice([None, text(3)]), "mood": chance.choice(["assert", "question"])}
                negations.append(row | article | {"negation_id": f"{part}-{len(negations)}"})
        write_table(folder, "documents", documents, f"part-{part:06}")
        write_table(folder, "negations", negations, f"part-{part:06}")


def files_of(folder):
    return [path for table in PAIR for path in sorted((folder / table).iterdir())]


def spoil_indexes(folder, chance):
    """Some files are saved anew by another program, and some have bytes of their index overwritten."""
    for path in files_of(folder):
        content, lot = bytearray(path.read_bytes()), chance.random()
        if lot < 0.25:
            pq.write_table(pq.read_table(path), path)
        elif lot < 0.6:
            group = pq.read_metadata(path).row_group(0)
            start = 4 + sum(group.column(number).total_compressed_size for number in range(group.num_columns))
            for place in chance.sample(range(start, content.rindex(MARK) + len(MARK)), chance.choice([1, 5, 50])):
                content[place] ^= chance.randint(1, 255)
            path.write_bytes(content)


def random_filters(chance, with_fields=True):
    def phrase():
        return " ".join(chance.choices(SOUGHT, k=chance.choice([1, 1, 2])))

    fields = ["outlet=x", "outlet=Y", "desk=B", "desk=a; b", "desk=a"]
    every = {
        "searches": [f'"{phrase()}" {chance.choice(["", *SOUGHT])}' for _ in range(chance.randint(1, 3))],
        "speakers": [phrase(), phrase()],
        "subject": phrase(),
        "where": chance.sample(fields, chance.randint(1, 2) * with_fields),
        "moods": ["assert"],
        "since": DAYS[1],
        "until": DAYS[3],
        "new_since": "last",
    }
    chosen = dict(chance.sample(list(every.items()), chance.randint(0, 3)))
    return Filters(**chance.choice([{}, {"searches": ["the", "b*"]}]) | chosen, unique=chance.random() < 0.6)


def check(folder, filters, limit=None, address=None):
    keys, negations = plain_scan(folder, filters)
    with open_views(address or str(folder), filters) as opened:
        assert {key for (key,) in opened.execute("SELECT document_key FROM documents").fetchall()} == keys, filters
    with list_negations(address or str(folder), ["negation_id", "copies", "carried_by"], filters, limit) as answer:
        found = [(row["negation_id"], (row["copies"], row["carried_by"].lower())) for row in answer.records()]
    assert len(set(found)) == len(found) == len(list(negations)[:limit]), filters
    assert set(found) <= negations.items(), filters


@pytest.mark.parametrize("seed", SEEDS)
def test_any_filters_keep_what_a_plain_scan_keeps(tmp_path, seed):
    random_dataset(tmp_path, chance := random.Random(seed))
    spoil_indexes(tmp_path, chance)
    for _ in range(8):
        check(tmp_path, random_filters(chance), chance.choice([None, None, 5]))


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_so_they_do_on_s3(tmp_path, s3, seed):
    random_dataset(tmp_path, chance := random.Random(seed))
    spoil_indexes(tmp_path, chance)
    fsspec.filesystem("s3").put(str(tmp_path), address := f"{s3}/plain-{seed}", recursive=True)
    check(tmp_path, replace(random_filters(chance), searches=["the"], unique=True), address=address)


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_so_they_do_after_migration_edits_removal_and_crashes(tmp_path, monkeypatch, seed):
    monkeypatch.setitem(FULL_ROWS, "documents", 8)
    chance, out = random.Random(seed), shutil.copytree(ROOT / "tests/format-1", tmp_path / "out")
    fields = [random_meta(chance) | {"date": str(chance.choice(DAYS))} for _ in range(16)]
    check(out, random_filters(chance, with_fields=False))
    for number in range(5):
        records = [
            {"id": f"s{one}", "text": text_of(one % 5, chance.randint(0, number), sentences=10)} | fields[one]
            for one in chance.sample(range(16), 10)
        ]
        with killed_at(chance.randrange(40)):
            night(save(tmp_path / "a.jsonl", records), out, prune=number == 3, shard_bytes=2000)
            forget(str(out), doc_ids=[records[0]["id"]])
        check(out, random_filters(chance, with_fields=False))
    night(tmp_path / "a.jsonl", out)
    check(out, random_filters(chance))
    assert all(MARK in path.read_bytes() for path in files_of(out))


def test_copies_fold_in_tables_that_were_cut_into_other_files(tmp_path):
    random_dataset(tmp_path, random.Random(0))
    rows = pa.concat_tables(map(pq.read_table, paths := sorted((tmp_path / "negations").iterdir())))
    for number, path in enumerate(paths):
        pq.write_table(rows.take(list(range(number, len(rows), len(paths)))), path)
    for filters in (Filters(unique=True), Filters(searches=["b*"], unique=True), Filters(searches=["mayor"])):
        check(tmp_path, filters)


def found_in(out, word):
    with open_views(str(out), Filters(searches=[word])) as opened:
        return [doc_id for (doc_id,) in opened.execute("SELECT doc_id FROM negations ORDER BY 1").fetchall()]


def test_a_forgotten_article_leaves_no_word_in_the_index(tmp_path):
    records = [story(1, text=f"Aardvark will not pay. {text_of(1)}"), story(2)]
    night(save(tmp_path / "a.jsonl", records), out := tmp_path / "out")
    assert found_in(out, "aardvark") == ["s1"]
    file = out / "negations" / "part-000000.parquet"
    forget(str(out), doc_ids=["s1"])
    assert file.read_bytes() == with_index(
        parquet.to_parquet(pq.read_table(file).cast(SCHEMAS["negations"])), "negations"
    )
    assert found_in(out, "not") == ["s2"]


def test_a_run_replaces_an_index_that_is_lost_or_damaged(tmp_path, monkeypatch):
    night(save(tmp_path / "a.jsonl", stories(range(3))), out := tmp_path / "out")
    negations, documents = files_of(out)
    negations.write_bytes(negations.read_bytes().replace(b'"sections"', b"\0" * 10))
    pq.write_table(pq.read_table(documents), documents)
    night(tmp_path / "a.jsonl", out)
    monkeypatch.delattr(sections, "make_section")
    check(out, Filters(searches=["not"], unique=True))


@pytest.fixture(params=["disk", "more files than can be open", "s3"])
def rewritten(request, tmp_path, monkeypatch):
    """A dataset of nine articles, from which two are forgotten just after a query has listed its files."""

    def refuse(*_):
        raise ValueError

    def narrow_after_a_rewrite(*arguments):
        monkeypatch.setattr(views, "_narrow", narrow)
        forget(out, doc_ids=["s0", "s1"])
        narrow(*arguments)

    out = f"{request.getfixturevalue('s3')}/{tmp_path.name}" if request.param == "s3" else str(tmp_path / "it's [new]")
    if "open" in request.param:
        monkeypatch.setattr(resource, "getrlimit", lambda _: (4, 4))
        monkeypatch.setattr(resource, "setrlimit", refuse)
    monkeypatch.setitem(FULL_ROWS, "documents", 4)
    for name, numbers in {"a": range(5), "b": range(5, 9)}.items():
        night(save(tmp_path / f"{name}.jsonl", stories(numbers)), out)
    narrow = views._narrow
    monkeypatch.setattr(views, "_narrow", narrow_after_a_rewrite)
    return out


def test_a_query_sees_the_old_rows_or_the_new_when_a_run_rewrites_their_files(rewritten):
    sql = "SELECT count(sentence) AS rows FROM negations JOIN documents USING (document_key)"
    result = CliRunner().invoke(app, ["query", rewritten, sql, "--search", "not", "--unique", "--format", "csv"])
    assert result.stdout.split() in (["rows", "9"], ["rows", "7"]), result.exception
