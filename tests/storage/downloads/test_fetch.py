import gzip
import io
import json
import lzma
import tarfile
import textwrap
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from negfocus.corpora.formats import read_corpus
from negfocus.corpora.standoff import Source
from negfocus.errors import NegfocusError
from negfocus_storage.downloads.fetch import (
    CD_SCO,
    CHECKS,
    PROPBANK,
    SLATE,
    SLATE_FILE,
    TREEBANK,
    digest,
    fetch,
    has_digest,
    has_sentences,
)


@pytest.fixture
def mirror(tmp_path):
    """The URL of a server on loopback, and a function that puts a file on it."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")

    def put(name, content):
        (path := tmp_path / "served" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)

    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", put
        server.shutdown()


def archive(files):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as tar:
        for name, text in files.items():
            (member := tarfile.TarInfo(f"repository/{name}")).size = len(text.encode())
            tar.addfile(member, io.BytesIO(text.encode()))
    return buffer.getvalue()


def test_words_and_frames_are_joined_verified_and_fetched_once(mirror, tmp_path):
    url, put = mirror
    tree = "# text = Trams ran\n1\tTrams\ttram\t_\tNNS\t_\t2\tnsubj\n2\tran\trun\t_\tVBD\t_\t0\troot\n\n"
    lists = {f"not-to-release/file-lists/files.{split}": "blog/a.xml.conllu" for split in ("train", "dev", "test")}
    put(TREEBANK, archive(lists | {"not-to-release/sources/blog/a.xml.conllu": tree}))
    skeleton = "a 0 0 [WORD] NNS * - - (ARG1*)\na 0 1 [WORD] VBD * run run.01 (V*)\n"
    put(PROPBANK, archive({"data/google/ewt/blog/00/a.xml.gold_skel": skeleton}))
    expected = {
        "doc": "blog-a",
        "sent": 0,
        "genre": "blog",
        "words": ["Trams", "ran"],
        "xpos": ["NNS", "VBD"],
        "lemmas": ["tram", "run"],
        "heads": [2, 0],
        "deprels": ["nsubj", "root"],
        "frames": [{"predicate": 1, "roleset": "run.01", "args": [{"label": "ARG1", "start": 0, "end": 1}]}],
    }
    checks = {(name := "propbank/ewt-dev.jsonl.gz"): partial(has_digest, digest(json.dumps(expected)))}
    assert [fetch(str(tmp_path / "data"), url, checks) for _ in range(2)] == [[name], []]
    assert json.loads(gzip.decompress((tmp_path / "data" / name).read_bytes())) == expected


def test_other_data_than_the_pinned_is_not_kept(mirror, tmp_path):
    url, put = mirror
    with pytest.raises(NegfocusError, match=r"Cannot download .*404"):
        fetch(str(tmp_path / "data"), url)
    put(CD_SCO["cd-sco/train_dev.txt.gz"], b"<html>Sign in</html>")
    with pytest.raises(NegfocusError, match="not the pinned data"):
        fetch(str(tmp_path / "data"), url)
    assert not (tmp_path / "data").exists()


def as_published(*paragraphs):
    """As the public copy of Slate lays an article out."""
    wrapped = (" " * 12 + textwrap.fill(paragraph, 60, break_on_hyphens=False) for paragraph in paragraphs)
    return "\n   \n   \n      \n         \n" + "\n\n            \n\n".join(wrapped) + "\n\n         \n      \n   \n"


FERRY = "The Harbour Gazette's café critic did not take the ferry (the slow one), whatever the timetable said."
PUBLISHED = {
    "data/slate/1/Article247_40.txt": as_published(
        "No. 7: &quot;Ferries&quot;",
        "Boats came ... and went . Fares rose by .5 percent .",
        "The Harbour Gazette 's café critic did not take the ferry ( the slow one ) , whatever the timetable said.",
    ),
    "data/slate/50/ArticleIP_9.txt": as_published("Dear Readers,", "We have moved."),
    "data/berlitz1/Article247_41.txt": "Another corpus.",
    "data/slate/README.txt": "No article.",
}


@pytest.fixture
def slate_labels(tmp_path):
    """One label, made on a copy of its article that is spaced otherwise."""
    source = Source(f"Boats came...and went.  Fares rose by .5 percent.\n{FERRY}")
    negation = {"cue": [32, 35], "verb": [35, 39], "roles": [], "scope": [], "focus": None, "mood": "assert"}
    line = {"doc": "slate-Article247_40", "key": source.key(source.article.spans[-1]), "negations": [negation]}
    (path := tmp_path / "labels.jsonl.xz").write_bytes(lzma.compress(json.dumps(line).encode()))
    return path


def test_slate_is_unwrapped_so_that_its_labels_find_their_sentences(mirror, slate_labels, tmp_path):
    url, put = mirror
    put(SLATE, archive(PUBLISHED))
    checks = {SLATE_FILE: partial(has_sentences, [slate_labels])}
    assert [fetch(str(tmp_path), url, checks) for _ in range(2)] == [[SLATE_FILE], []]
    assert list(map(json.loads, gzip.decompress((tmp_path / SLATE_FILE).read_bytes()).splitlines())) == [
        {
            "id": "slate-Article247_40",
            "title": 'No. 7: "Ferries"',
            "text": f"Boats came ... and went. Fares rose by .5 percent.\n\n{FERRY}",
        },
        {"id": "slate-ArticleIP_9", "title": None, "text": "Dear Readers,\n\nWe have moved."},
    ]
    [example] = read_corpus("labels", str(slate_labels), [str(tmp_path / SLATE_FILE)])
    assert (example.text, example.frames[0].verb.of(example.text)) == (FERRY, "take")


@pytest.mark.parametrize(
    ("served", "message"),
    [
        (archive(PUBLISHED), r"holds only 0 of the [\d,]{5,} labelled sentences"),
        (archive(PUBLISHED)[:200], "not the pinned ones"),
        (b"<html>Sign in</html>", "not the pinned ones"),
    ],
    ids=["other articles", "cut short", "no archive"],
)
def test_slate_without_the_labelled_sentences_is_not_kept(mirror, tmp_path, served, message):
    url, put = mirror
    put(SLATE, served)
    with pytest.raises(NegfocusError, match=message):
        fetch(str(tmp_path), url, {SLATE_FILE: CHECKS[SLATE_FILE]})
    assert not (tmp_path / SLATE_FILE).exists()


def test_the_full_corpora(mirror, corpora, tmp_path):
    url, put = mirror
    put(TREEBANK, (corpora / "upstream/UD_English-EWT.tar.gz").read_bytes())
    put(PROPBANK, (corpora / "upstream/propbank-release.tar.gz").read_bytes())
    for name, path in CD_SCO.items():
        put(path, gzip.decompress((corpora / name).read_bytes()))
    checks = {name: check for name, check in CHECKS.items() if name != SLATE_FILE}
    assert fetch(str(tmp_path / "data"), url, checks) == list(checks)

    def sentences(folder):
        lines = gzip.decompress((folder / "propbank/ewt-dev.jsonl.gz").read_bytes()).splitlines()
        return [(one["words"], [frame["args"] for frame in one["frames"]]) for one in map(json.loads, lines)]

    assert sentences(tmp_path / "data") == sentences(corpora)
