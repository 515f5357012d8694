import datetime
import ipaddress
import os
import sqlite3
import ssl
import threading
import urllib.request
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from negfocus_flows.runtime import database
from negfocus_tasks.api import bypass_proxy, connection, server_obstacle
from tests.running import free_port
from tests.web import web_server


@pytest.fixture
def certificate(tmp_path):
    """One for 127.0.0.1 that is its own CA, with its key."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name.from_rfc4514_string("CN=Newsroom CA"), datetime.timedelta(days=1)
    signed = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))]), False)
        .sign(key, hashes.SHA256())
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    (path := tmp_path / "ca.pem").write_bytes(
        signed.public_bytes(pem) + key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    )
    return path


@contextmanager
def gateway(upstream, certificate):
    """The real server behind TLS and a login, as a reverse proxy would put it."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            answer = httpx.Response(401, json={})
            if self.headers.get("Authorization") == "Basic ZGVzazpodW50ZXIy" or self.path == "/api/health":
                url, kind = upstream.removesuffix("/api") + self.path, {"Content-Type": "application/json"}
                answer = httpx.request(self.command, url, content=body, headers=kind, timeout=60)
            self.send_response(answer.status_code)
            self.end_headers()
            self.wfile.write(answer.content)

        def do_POST(self):
            self.do_GET()

        def log_message(self, *arguments):
            pass

    (context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(certificate)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"https://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def environ(monkeypatch):
    """Without proxies, and put back afterwards."""
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        for spelling in (name, name.upper()):
            monkeypatch.setenv(spelling, "")
            monkeypatch.delenv(spelling)
    return os.environ


def test_a_private_ca_and_a_login_are_each_named_until_they_are_given(api, certificate, environ):
    def obstacle(**own):
        settings.update({f"api.{name}": value for name, value in own.items()})
        return server_obstacle(settings, "Start it.")

    settings = connection()
    with gateway(api["PREFECT_API_URL"], certificate) as url:
        assert "not trusted" in (message := obstacle(url=f"{url}/api")) and "PREFECT_API_SSL_CERT_FILE" in message
        assert "absent.pem (PREFECT_API_SSL_CERT_FILE) is no readable" in obstacle(ssl_cert_file="absent.pem")
        assert "wants a login" in (message := obstacle(ssl_cert_file=str(certificate)))
        assert "PREFECT_API_AUTH_STRING" in message
        assert "refuses the one given" in (message := obstacle(auth_string="desk:wrong")) and "wrong" not in message
        assert obstacle(auth_string="desk:hunter2") is None
        assert "usually ends in /api" in obstacle(url=url)


@pytest.mark.parametrize("proxy", [{"HTTP_PROXY": "http://{}"}, {"all_proxy": "socks5://{}", "no_proxy": "a.test"}])
def test_a_server_on_loopback_is_reached_without_the_proxy(api, environ, proxy):
    environ |= {name: value.format(f"127.0.0.1:{free_port()}") for name, value in proxy.items()}
    assert server_obstacle(connection(), "") is None
    assert environ["no_proxy"].startswith(proxy.get("no_proxy", ""))


def test_only_the_servers_own_port_bypasses_the_proxy(environ):
    with web_server() as proxy, web_server() as server:
        environ["HTTP_PROXY"] = f"http://{proxy.host}"
        bypass_proxy(f"http://{server.host}/api")
        for url in (f"http://{server.host}/api", feed := f"http://127.0.0.1:{free_port()}/feed"):
            httpx.get(url)
    assert (proxy.requests, server.requests) == ([(feed, None)], [("/api", None)])
    assert urllib.request.proxy_bypass(server.host)  # which is what websockets asks

    bypass_proxy("http://[::1]:4200/api")
    httpx.Client().close()
    assert urllib.request.proxy_bypass("::1:4200")


def test_a_kept_database_is_used_only_if_it_is_sound_and_this_prefects(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    copy = tmp_path / "copy.db"
    assert not database.restore(copy)
    with closing(sqlite3.connect(live := tmp_path / "live.db")) as server:
        server.executescript("PRAGMA journal_mode = WAL; CREATE TABLE flow (name); CREATE TABLE log (line)")
        database.keep(live)
    assert database.restore(copy)
    with closing(sqlite3.connect(copy)) as server:
        assert server.execute("SELECT name FROM sqlite_master").fetchall() == [("flow",), ("log",)]

    [kept] = (tmp_path / "cache" / "negfocus").iterdir()
    whole = kept.read_bytes()
    for damaged in (b"", whole[: len(whole) // 2], b"\0" * len(whole)):
        kept.write_bytes(damaged)
        assert not database.restore(copy) and not copy.exists()
    kept.write_bytes(whole)
    monkeypatch.setattr(database, "version", lambda package: "3.99")
    assert not database.restore(copy)


def test_a_cache_that_cannot_be_written_is_no_error(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    database.keep(tmp_path / "live.db")
    assert not database.restore(tmp_path / "copy.db")
