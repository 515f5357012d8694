import pytest

from negfocus.errors import NegfocusError
from negfocus_storage.inputs import list_inputs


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
