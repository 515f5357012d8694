import threading

import pytest
from pyftpdlib.authorizers import DummyAuthorizer
from pyftpdlib.handlers import FTPHandler
from pyftpdlib.servers import FTPServer

from negfocus.errors import NegfocusError
from negfocus_storage.inputs import list_inputs
from tests.nights import files_with, held, jsonl, night, save, stories
from tests.running import rows
from tests.web import web_server


@pytest.fixture
def news(tmp_path, monkeypatch):
    for name in ("a.txt", "b [1].txt", "2026/c.jsonl", ".DS_Store", ".git/x.txt", "out/negations/p.parquet"):
        (path := tmp_path / ".data" / "news" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text("x")
    monkeypatch.chdir(tmp_path / ".data")
    return tmp_path.resolve() / ".data" / "news"


@pytest.mark.parametrize(
    ("patterns", "expected"),
    [
        (["news"], ["2026/c.jsonl", "a.txt", "b [1].txt"]),
        (["news/*"], ["2026/c.jsonl", "a.txt", "b [1].txt"]),
        (["news/**/*.jsonl"], ["2026/c.jsonl"]),
        (["news/b [1].txt"], ["b [1].txt"]),
        (["news/.DS_Store"], [".DS_Store"]),
        (["news/a.txt", "./news/2026/../a.txt", "link/a.txt"], ["a.txt"]),
        (["link"], ["2026/c.jsonl", "a.txt", "b [1].txt"]),
    ],
)
def test_what_an_input_names(news, patterns, expected):
    (news.parent / "link").symlink_to(news)
    assert [file.source for file in list_inputs(patterns, "news/out")] == [f"{news}/{name}" for name in expected]


@pytest.mark.parametrize("pattern", ["links", "links/*"])
def test_links_are_followed_once(news, pattern):
    (links := news.parent / "links").mkdir()
    for name, target in {"x.txt": news / "a.txt", "year": news / "2026", "loop": links, "broken.txt": "gone"}.items():
        (links / name).symlink_to(target)
    expected = [links / "broken.txt", links / "x.txt", news / "2026/c.jsonl"]
    assert [file.source for file in list_inputs([pattern], "out")] == list(map(str, expected))


def test_a_file_url_is_the_same_input_as_its_path(news):
    assert list_inputs([f"file://{news}/a.txt"], "out") == list_inputs(["news/a.txt"], "out")


@pytest.mark.parametrize(
    ("pattern", "message"),
    [("nowhere", "does not exist"), ("news/*.csv", "Nothing matches"), ("news/out", "no files"), ("x://y", "x://y")],
)
def test_an_input_that_names_nothing_is_an_error(news, pattern, message):
    with pytest.raises(NegfocusError, match=message):
        list_inputs([pattern], "news/out")


def test_an_input_can_be_named_by_a_variable(news, monkeypatch):
    with pytest.raises(NegfocusError, match="WIRE, which is not set"):
        list_inputs(["env:WIRE"], "out")
    monkeypatch.setenv("WIRE", "news/a.txt")
    assert list_inputs(["env:WIRE"], "out") == list_inputs(["news/a.txt"], "out")


def test_a_feed_without_an_etag_is_annotated_once_and_two_logins_are_two_inputs(tmp_path):
    with web_server() as web:
        web.pages["/a.jsonl"] = jsonl(stories([1]))
        urls = [f"http://{web.host}/a.jsonl?token={token}" for token in ("one", "two")]
        assert [file.secret_url for file in list_inputs(urls, "out")] == urls
        assert [night(urls, tmp_path).counts["inferred"] for _ in range(2)] == [1, 0]


def test_http_inputs_go_through_the_proxy(tmp_path, monkeypatch):
    with web_server() as proxy, web_server() as origin:
        proxy.pages["/a.jsonl"] = jsonl(stories([1]))
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", f"http://{proxy.host}")
        night(f"http://{origin.host}/a.jsonl", tmp_path)
    assert held(tmp_path) == ["s1"] and origin.requests == []


@pytest.fixture
def ftp(tmp_path):
    class Handler(FTPHandler):
        authorizer = DummyAuthorizer()

    (home := tmp_path / "home").mkdir()
    Handler.authorizer.add_user("desk", "hunter2", str(home))
    server, stop = FTPServer(("127.0.0.1", 0), Handler), threading.Event()

    def serve():
        while not stop.is_set():
            server.ioloop.loop(0.01, blocking=False)
        server.close_all()

    (thread := threading.Thread(target=serve)).start()
    yield home, f"127.0.0.1:{server.address[1]}"
    stop.set()
    thread.join()


def test_a_url_keeps_its_host_and_loses_its_login(ftp, tmp_path):
    (home, host), out = ftp, tmp_path / "out"
    save(home / "wire/a.jsonl", stories([1]))
    save(home / "wire/b.jsonl", stories([2]))
    night(url := f"ftp://desk:hunter2@{host}/wire", out)
    assert list_inputs([f"{url}/*.jsonl"], "out") == list_inputs([url], "out")
    assert {row["source"] for row in rows(out, "documents")} == {f"ftp://{host}/wire/{name}.jsonl" for name in "ab"}
    save(home / "wire/b.jsonl", stories([2, 3]))
    assert night(url, out).counts["inputs_skipped"] == 1
    assert held(out) == ["s1", "s2", "s3"] and files_with(out, "hunter2") == []
    (home / "wire/a.jsonl").unlink()
    night(url, out, prune=True)
    assert held(out) == ["s2", "s3"]
