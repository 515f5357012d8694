import datetime
import errno
import gzip
import http.server
import io
import os
import subprocess
import sys
import threading
from functools import partial
from itertools import product

import fsspec
import pytest
from fsspec.implementations.memory import MemoryFileSystem
from pydantic import ValidationError

from negfocus_storage.readers import ReadOptions, Record, Reject, read_records
from tests.storage.readers.samples import (
    ARTICLE,
    COMPRESSORS,
    TEXT,
    WRITERS,
    as_jsonl,
    as_zip,
    numbered,
    read,
    summary,
)


@pytest.mark.parametrize("compression", [None, *COMPRESSORS])
@pytest.mark.parametrize("ending", WRITERS)
def test_an_article_is_the_same_in_every_format(tmp_path, ending, compression):
    data = WRITERS[ending]([ARTICLE])
    if compression:
        data, ending = COMPRESSORS[compression](data), f"{ending}.{compression}".upper()
    [document] = read(tmp_path / f"news.2020.{ending}", data)
    assert (document.text, document.title, document.url) == (TEXT, ARTICLE["title"], ARTICLE["url"])
    assert document.published == datetime.date(2020, 3, 4)
    assert document.doc_id == "a1" or ending.lower().startswith("html")
    assert document.extracted == ending.lower().startswith(("html", "warc", "rss", "atom"))


@pytest.mark.parametrize("ending", [*WRITERS, "txt", "wet", "jsonl.gz", "tgz"])
def test_an_empty_file_is_rejected(tmp_path, ending):
    assert summary(read(tmp_path / f"a.{ending}", b"")) == ["empty"]


@pytest.mark.parametrize("ending", ["parquet", "zip", "tar", "warc", "jsonl.gz", "csv.bz2", "txt.xz", "json.zst"])
def test_a_false_file_is_rejected_and_not_raised(tmp_path, ending):
    assert summary(read(tmp_path / f"a.{ending}", "This is only some prose, whatever its name.")) == ["malformed"]


@pytest.mark.parametrize("compression", COMPRESSORS)
def test_a_cut_is_reported_in_every_compression(tmp_path, compression):
    data = COMPRESSORS[compression](as_jsonl(numbered(20)))
    assert summary(read(tmp_path / f"a.jsonl.{compression}", data[:-5]))[-1] == "truncated"


@pytest.mark.parametrize("name", ["a.pdf", "README", "a.gz", "json"])
def test_an_unknown_type_lists_the_known_ones(tmp_path, name):
    [reject] = read(tmp_path / name, "It is not so.")
    assert reject.kind == "format"
    assert ".jsonl" in reject.reason


@pytest.mark.filterwarnings("ignore:The default_encoding")
@pytest.mark.parametrize(
    ("ending", "encoding"),
    [*product(["txt", "jsonl", "csv"], ["cp1252", "utf-16-le"]), ("html", "utf-16-le"), ("rss", "utf-16-le")],
)
def test_another_encoding_needs_the_option(tmp_path, ending, encoding):
    data = (TEXT if ending == "txt" else WRITERS[ending]([ARTICLE]).decode()).encode(encoding)
    [reject] = read(tmp_path / f"a.{ending}", data)
    assert "--encoding" in reject.reason
    assert summary(read(tmp_path / f"a.{ending}", encoding=encoding)) == [TEXT]


@pytest.mark.filterwarnings("ignore:The default_encoding")
@pytest.mark.parametrize("ending", ["txt", "jsonl", "json", "csv", "html", "rss"])
@pytest.mark.parametrize("written", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("option", [None, "cp1252"])
def test_a_byte_order_mark_settles_the_encoding(tmp_path, ending, written, option):
    data = f"\ufeff{TEXT if ending == 'txt' else WRITERS[ending]([ARTICLE]).decode()}".encode(written)
    assert summary(read(tmp_path / f"a.{ending}", data, encoding=option)) == [TEXT]


@pytest.mark.parametrize("name", ["_SUCCESS", "_committed_4471", "part-0.csv.crc", "Thumbs.db", "~$story.docx"])
def test_a_marker_is_passed_over(tmp_path, name):
    (tmp_path / name).touch()
    assert list(read_records(str(tmp_path / name), ReadOptions())) == []
    assert summary(read(tmp_path / "a.zip", as_zip([(f"out/{name}", ""), ("out/_a.txt", TEXT)]))) == [TEXT]


def test_zstd_with_a_long_window_is_read(tmp_path):
    data = TEXT.encode()
    window = (31 - 10) << 3  # RFC 8878: a frame with a window of 2 GB, and one raw block that is its last
    frame = b"\x28\xb5\x2f\xfd\x00" + bytes([window]) + (len(data) << 3 | 1).to_bytes(3, "little") + data
    assert summary(read(tmp_path / "a.txt.zst", frame)) == [TEXT]


@pytest.mark.parametrize("ending", [*WRITERS, "txt", "docx", "txt.gz", "csv.zst"])
@pytest.mark.parametrize(
    "answer",
    [
        "<html>\r\n<head><title>502 Bad Gateway</title></head><body><h1>502 Bad Gateway</h1><hr>proxy</body></html>",
        "<!DOCTYPE html><title>Page not found | Gazette</title><p>The page you want does not exist, or has moved.</p>",
        "<html><head><title>Just a moment...</title></head><body><p>We could not verify you yet.</p></body></html>",
        '<?xml version="1.0"?>\n<Error><Code>AccessDenied</Code><Message>Access Denied</Message></Error>',
        "503 Service Unavailable\nNo server is available to handle this request.\n",
        '{"status": "error", "code": "rateLimited", "message": "You have not got any requests left."}',
    ],
)
def test_an_error_page_is_never_an_article(tmp_path, ending, answer):
    assert {type(outcome) for outcome in read(tmp_path / f"a.{ending}", answer)} == {Reject}


@pytest.mark.parametrize("title", ["Conflict", "500 jobs lost", "Access denied to flood victims"])
def test_a_headline_is_not_taken_for_an_error(tmp_path, title):
    assert summary(read(tmp_path / "a.html", WRITERS["html"]([{**ARTICLE, "title": title}]))) == [TEXT]


@pytest.mark.parametrize("ending", ["jsonl", "json", "csv", "html", "warc", "rss", "atom"])
def test_a_download_that_ends_inside_an_article_gives_no_half_of_it(tmp_path, ending):
    data = WRITERS[ending]([{"text": None, **article} for article in numbered(1 if ending == "html" else 3)])
    *whole, last = summary(read(tmp_path / f"a.{ending}", data[: data.rindex(b" stop")]))
    assert (whole, last) == ([] if ending == "html" else ["Bus 0 did not stop.", "Bus 1 did not stop."], "truncated")


@pytest.mark.parametrize("options", [{"encoding": "klingon"}, {"encoding": "base64"}, {"date_order": "ydm"}])
def test_a_wrong_option_is_refused_by_name(options):
    with pytest.raises(ValidationError, match=r"--encoding|--date-order"):
        ReadOptions(**options)


@pytest.mark.parametrize("name", ["a[1].txt", "a*.txt", "what?.txt", "a::b.txt", "100%20 #1.txt"])
@pytest.mark.parametrize("prefix", ["", "file://"])
def test_a_name_is_never_a_pattern(tmp_path, name, prefix):
    (tmp_path / "a1.txt").write_text("Another file.")
    (tmp_path / name).write_text("It is not so.")
    assert summary(read(f"{prefix}{tmp_path / name}")) == ["It is not so."]


def test_a_name_that_is_not_utf8_can_be_stored(tmp_path):
    [document] = read(tmp_path / os.fsdecode(b"caf\xe9.txt"), "It is not so.")
    assert document.source.endswith("caf\\udce9.txt")


def test_a_missing_file_is_raised(tmp_path):
    with pytest.raises(FileNotFoundError):
        read(tmp_path / "absent.jsonl")


@pytest.mark.parametrize("ending", [*WRITERS, "jsonl.gz"])
@pytest.mark.parametrize("failure", [OSError(errno.EIO, "lost"), RuntimeError("lost")])
def test_a_failing_file_system_is_raised_and_never_a_reject(ending, failure):
    articles = numbered(300)
    data = gzip.compress(as_jsonl(articles)) if ending == "jsonl.gz" else WRITERS[ending](articles)

    class Failing(io.BytesIO):
        def read(self, size):
            if self.tell():
                raise failure
            return super().read(min(size, len(data) // 2))

    class Flaky(MemoryFileSystem):
        cachable = False

        def _open(self, *args, **kwargs):
            return Failing(data)

    fsspec.register_implementation("flaky", Flaky, clobber=True)
    with pytest.raises(OSError, match="lost"):
        for outcome in read_records(f"flaky://a.{ending}", ReadOptions()):
            assert isinstance(outcome, Record)


def test_a_server_without_ranges_serves_every_format(tmp_path):
    handler = partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        try:
            for ending in ("jsonl", "parquet", "zip"):
                (tmp_path / f"a.{ending}").write_bytes(WRITERS[ending]([ARTICLE]))
                assert summary(read(f"{address}/a.{ending}?signature=x.y")) == [TEXT]
            with pytest.raises(FileNotFoundError):
                read(f"{address}/absent.jsonl")
        finally:
            server.shutdown()


@pytest.mark.parametrize(("name", "layers"), [("a.jsonl.gz", 1), ("a.jsonl.gz", 2), ("a.jsonl", 1)])
def test_a_content_encoding_is_taken_off_once(name, layers):
    lines = [gzip.compress(as_jsonl([article])) for article in numbered(2)]
    body = b"".join(lines) if layers == 1 else gzip.compress(b"".join(lines))

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Encoding", "gzip")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            outcomes = read(f"http://127.0.0.1:{server.server_port}/{name}")
        finally:
            server.shutdown()
    assert summary(outcomes) == ["Bus 0 did not stop.", "Bus 1 did not stop."]


def test_json_lines_load_no_other_formats_library(tmp_path):
    (tmp_path / "a.jsonl").write_bytes(as_jsonl([ARTICLE]))
    script = (
        "import sys; from negfocus_storage.readers import *; options = ReadOptions();"
        "print(*[to_document(record, options).doc_id for record in read_records(sys.argv[1], options)], *sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, tmp_path / "a.jsonl"], text=True).split()
    assert printed[0] == "a1"
    assert not {"trafilatura", "lxml", "feedparser", "warcio", "pyarrow"} & set(printed)
