import hashlib
import io
import json
import tarfile
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import aiohttp
import pytest
from fsspec.implementations.http import HTTPFileSystem

from negfocus.errors import NegfocusError
from negfocus_storage import folder
from negfocus_storage.registry.srl_archive import SrlArchive


def archive():
    config, packed = json.dumps({"model": {"type": "srl_bert"}}).encode(), io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, content in {"config.json": config, "weights.th": b"0"}.items():
            (member := tarfile.TarInfo(name)).size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return packed.getvalue()


ARCHIVE = archive()


@contextmanager
def trickling(pause, length=None):
    """Sends the archive, or its first bytes, in ten pieces with a pause before each."""

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(200)
            self.send_header("Content-Length", str(len(ARCHIVE)))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            for start in range(0, length or len(ARCHIVE), size := len(ARCHIVE) // 10):
                time.sleep(pause)
                self.wfile.write(ARCHIVE[start : start + size])

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *arguments: None
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/srl.tar.gz?token=s3cret"
        server.shutdown()


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    HTTPFileSystem.clear_instance_cache()
    yield tmp_path / "negfocus" / "srl"
    HTTPFileSystem.clear_instance_cache()


def test_a_download_may_take_as_long_as_it_keeps_coming(monkeypatch):
    monkeypatch.setattr(aiohttp.client, "DEFAULT_TIMEOUT", aiohttp.ClientTimeout(total=0.2))  # in place of 300 s
    with trickling(0.05) as url:
        assert SrlArchive.at(url).digest == hashlib.sha256(ARCHIVE).hexdigest()[:12]


@pytest.mark.parametrize("server", [{"pause": 0, "length": 50}, {"pause": 1}])
def test_a_download_that_breaks_off_or_falls_silent_is_an_error_and_is_not_kept(cache, monkeypatch, server):
    monkeypatch.setattr(folder, "_HTTP_SILENCE_SECONDS", 0.5)
    with trickling(**server) as url, pytest.raises(NegfocusError, match="he archive") as failure:
        SrlArchive.at(url)
    assert "s3cret" not in str(failure.value) and not list(cache.glob("*"))
