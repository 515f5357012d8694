import gzip
import tracemalloc
import zipfile

import pytest

from negfocus_storage.readers import limits
from tests.storage.readers.samples import (
    ARTICLE,
    TABLES,
    as_page,
    as_parquet,
    as_wet,
    as_zip,
    read,
    response,
    summary,
)

SHORT = "It is not so."


@pytest.mark.parametrize("ending", ["jsonl", "csv", "parquet", "wet"])
@pytest.mark.parametrize("unit", ["word ", 'a "line", so\n'])
def test_an_oversized_record_costs_only_itself(tmp_path, ending, unit):
    articles = [{"id": "1", "text": unit * (limits.RECORD_SIZE // len(unit) + 100)}, {"id": "2", "text": SHORT}]
    assert summary(read(tmp_path / f"a.{ending}", {**TABLES, "wet": as_wet}[ending](articles))) == ["limit", SHORT]


@pytest.mark.parametrize("ending", ["jsonl", "json", "csv", "txt", "html"])
def test_a_megabyte_with_no_full_stop_is_read(tmp_path, ending):
    article = {**ARTICLE, "text": "it is not so " * 80_000 + "here"}
    data = TABLES[ending]([article]) if ending in TABLES else as_page(article) if ending == "html" else article["text"]
    assert summary(read(tmp_path / f"a.{ending}", data)) == [article["text"]]


@pytest.mark.parametrize(
    ("ending", "start"),
    [
        ("jsonl", b""),
        ("json", b'[{"text": "'),
        ("csv", b"text\n"),
        ("txt", b""),
        ("html", b""),
        ("warc", b"WARC/1.0\r\n"),
    ],
)
def test_a_bomb_is_refused_in_bounded_memory(tmp_path, ending, start):
    bomb = gzip.compress(start) + gzip.compress(b"a" * limits.MEGABYTE) * 10_000
    tracemalloc.start()
    try:
        assert set(summary(read(tmp_path / f"a.{ending}.gz", bomb))) == {"limit"}
        assert tracemalloc.get_traced_memory()[1] < 8 * limits.RECORD_SIZE
    finally:
        tracemalloc.stop()


def test_a_bomb_of_blank_lines_is_refused(tmp_path):
    assert summary(read(tmp_path / "a.jsonl.gz", gzip.compress(b"\n" * 2 * limits.MEGABYTE))) == ["limit"]


def test_a_compressed_response_is_held_to_the_record_size(tmp_path):
    data = response(gzip.compress(b"a" * 2 * limits.RECORD_SIZE), "Content-Encoding: gzip")
    assert summary(read(tmp_path / "a.warc", data)) == ["limit"]


@pytest.fixture
def small_allowance(monkeypatch):
    monkeypatch.setattr(limits, "FREE_EXPANSION", limits.MEGABYTE)


def test_a_bomb_in_a_zip_spares_its_neighbours(tmp_path, small_allowance):
    data = as_zip([("bomb.jsonl", b" " * 2 * limits.MEGABYTE), ("a.txt", SHORT)])
    assert summary(read(tmp_path / "a.zip", data)) == ["limit", SHORT]


def test_many_small_bombs_share_one_allowance(tmp_path, small_allowance):
    data = as_zip([(f"{number}.jsonl", b" " * 900_000) for number in range(20)], zipfile.ZIP_BZIP2)
    assert summary(read(tmp_path / "a.zip", data)) == ["empty", "limit", "limit"]


def test_a_parquet_file_that_repeats_a_huge_value_is_refused(tmp_path, small_allowance):
    data = as_parquet([{"text": "not " * limits.MEGABYTE}] * 3, compression="zstd")
    assert summary(read(tmp_path / "a.parquet", data)) == ["limit"]


def test_archives_nest_up_to_the_limit(tmp_path):
    data = as_zip([("a.txt", SHORT)])
    for _ in range(limits.ARCHIVE_NESTING - 1):
        data = as_zip([("a.zip", data)])
    assert summary(read(tmp_path / "a.zip", data)) == [SHORT]
    assert summary(read(tmp_path / "a.zip", as_zip([("a.zip", data)]))) == ["limit"]


@pytest.mark.parametrize(
    "markup",
    ["<div>" * 5000, "<br>" * (limits.PAGE_TAGS + 1), "<p " + " ".join(f"a{number}=1" for number in range(5000)) + ">"],
    ids=["depth", "tags", "attributes"],
)
def test_a_page_past_the_limits_is_refused(tmp_path, markup):
    assert summary(read(tmp_path / "a.html", markup + SHORT)) == ["limit"]
