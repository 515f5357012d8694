import gzip
import io
import json
import tarfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from negfocus.errors import NegfocusError
from negfocus_storage.downloads.fetch import CD_SCO, DIGESTS, PROPBANK, TREEBANK, digest, fetch
from tests.running import run


@pytest.fixture
def mirror(tmp_path):
    """The URL of a server on loopback, and a function that puts a file on it."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")

    def put(name, content):
        (path := tmp_path / "served" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)

    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", put
        server.shutdown()


def archive(files):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as tar:
        for name, text in files.items():
            (member := tarfile.TarInfo(f"repository/{name}")).size = len(text)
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
    digests = {(name := "propbank/ewt-dev.jsonl.gz"): digest(json.dumps(expected))}
    assert [fetch(str(tmp_path / "data"), url, digests) for _ in range(2)] == [[name], []]
    assert json.loads(gzip.decompress((tmp_path / "data" / name).read_bytes())) == expected


def test_other_data_than_the_pinned_is_not_kept(mirror, tmp_path):
    url, put = mirror
    with pytest.raises(NegfocusError, match=r"Cannot download .*404"):
        fetch(str(tmp_path / "data"), url)
    put(CD_SCO["cd-sco/train_dev.txt.gz"], b"<html>Sign in</html>")
    with pytest.raises(NegfocusError, match="not the pinned data"):
        fetch(str(tmp_path / "data"), url)
    assert not (tmp_path / "data").exists()


def test_the_full_corpora(mirror, corpora, tmp_path):
    url, put = mirror
    put(TREEBANK, (corpora / "upstream/UD_English-EWT.tar.gz").read_bytes())
    put(PROPBANK, (corpora / "upstream/propbank-release.tar.gz").read_bytes())
    for name, path in CD_SCO.items():
        put(path, gzip.decompress((corpora / name).read_bytes()))
    result = run("negfocus", "data", "fetch", "--data", tmp_path / "data", "--mirror", url)
    assert result.stdout.count("fetched and verified") == len(DIGESTS)

    def sentences(folder):
        lines = gzip.decompress((folder / "propbank/ewt-dev.jsonl.gz").read_bytes()).splitlines()
        return [(one["words"], [frame["args"] for frame in one["frames"]]) for one in map(json.loads, lines)]

    assert sentences(tmp_path / "data") == sentences(corpora)
