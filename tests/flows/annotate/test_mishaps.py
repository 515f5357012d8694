"""A week of ordinary mishaps, through the flow and the commands. tests/storage/dataset has each of them in detail."""

import gzip
import shutil

import pytest
from prefect import get_client
from typer.testing import CliRunner

from negfocus.errors import NegfocusError
from negfocus_flows.cli import app
from negfocus_storage.readers.records import ReadOptions
from tests.nights import files_with, held, ids, jsonl, save, stored, stories, story, text_of
from tests.running import rows
from tests.web import web_server


def command(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def test_no_mishap_loses_doubles_or_leaks_a_row(annotate, tmp_path):
    news, mount, out = tmp_path / "news", tmp_path / "mount", tmp_path / "out"
    save(news / "today.jsonl", stories([1, 2]))
    save(news / "download.jsonl", stories([3, 4]))
    save(news / "rotated.jsonl", [story(5, text=f"{text_of(5)} It won’t.", summary=text_of(50))])
    save(news / "growing.jsonl", stories([6, 7]))
    save(mount / "a.jsonl", stories([8]))
    with web_server() as web:
        web.pages["/feed.jsonl"] = jsonl(stories([9]))

        def night(token, **options):
            url = f"http://desk:hunter2@{web.host}/feed.jsonl?token={token}"
            annotate([news, mount, url], out, **options)

        night("first-s3cret")
        before = stored(out)["negations"]
        save(news / "today.jsonl", stories([10]))
        (news / "download.jsonl").write_text("<html>Bad gateway</html>")
        (news / "rotated.jsonl.gz").write_bytes(gzip.compress((news / "rotated.jsonl").read_bytes()))
        (news / "rotated.jsonl").unlink()
        save(news / "growing.jsonl", stories([7, 11]))
        night("second-s3cret")
        run = max(rows(out, "runs"), key=lambda row: row["started"])
        assert (held(out), run["documents"], run["known"]) == (ids(range(1, 12)), 2, 3)
        assert [row for row in stored(out)["negations"] if row["run_id"] != run["run_id"]] == before
        assert [row["source"] for row in rows(out, "rejects")] == [str(news / "download.jsonl")]

        before = stored(out)
        night("third-s3cret", reading=ReadOptions(encoding="cp1252"))
        with pytest.raises(NegfocusError, match="The warning says why"):
            night("fourth-s3cret", reading=ReadOptions(text_field="txet"))
        assert stored(out) == before

        (out / "_state/ledger.json").write_text("{")
        (mount / "a.jsonl").unlink()
        save(news / "download.jsonl", stories([3, 4]))
        night("fifth-s3cret")
        assert stored(out) == before

        web.pages["/feed.jsonl"] = 503
        listing = command("annotate", news, mount, "--out", out, "--prune", "--dry-run")
        assert "today.jsonl: 2 articles" in listing and "and remove 3." in listing and stored(out) == before
        with pytest.raises(NegfocusError, match="The server answered 503") as failure:
            night("sixth-s3cret", prune=True)
        assert held(out) == ids([3, 4, 5, 7, 8, 9, 10, 11]) and "Pruned     3 articles" in str(failure.value)
        assert ("/feed.jsonl?token=first-s3cret", "Basic ZGVzazpodW50ZXIy") in web.requests

    with get_client(sync_client=True) as client:
        told = repr([client.read_flow_runs(), client.read_artifacts(), client.read_logs(), failure.value])
    assert "feed.jsonl" in told
    for secret in ("s3cret", "hunter2"):
        assert secret not in told and files_with(out, secret) == []

    assert "Would remove 1 articles" in command("forget", out, "--doc-id", "s7", "--dry-run") and "s7" in held(out)
    assert "Removed 3 articles" in command("forget", out, "--doc-id", "s7", "--source", news / "download.jsonl")
    assert held(out) == ids([5, 8, 9, 10, 11])
    with pytest.raises(NegfocusError, match="No article matches s99"):
        command("forget", out, "--doc-id", "s7", "--doc-id", "s99")


def test_a_shells_glob_of_thousands_of_files_is_not_too_much_for_prefect(annotate, tmp_path):
    save(path := tmp_path / ("long-name-" * 20) / "a.jsonl", stories([1]))
    shutil.copy(path, path.with_name("b.jsonl"))
    summary = annotate([path] * 2999 + [path.with_name("b.jsonl")], tmp_path / "out")
    assert "Inputs     2 " in summary and held(tmp_path / "out") == ids([1])
