import signal
import sys

import pytest
from prefect import get_client
from typer.testing import CliRunner

from negfocus.errors import NegfocusError
from negfocus_flows.cli import app
from negfocus_flows.runtime.notify import notify, notify_to, watched
from tests.nights import files_with
from tests.running import articles, eventually, free_port, run, started


def test_a_message_reaches_a_plain_webhook_without_secrets_or_escapes(webhook):
    assert notify("the run failed", "Cannot read https://desk:hunter2@wire.example/a?token=s3cret \x1b[2J")
    [message] = webhook.messages
    assert message["path"] == "/hooks/h00k-secret?team=desk" and message["title"].endswith(": the run failed")
    assert message["message"] == r"Cannot read https://wire.example/a \x1b[2J"


def test_a_target_that_is_down_stops_no_other_and_is_not_spelled_out(webhook, capsys):
    notify_to([f"json://127.0.0.1:{free_port()}/t0ken", webhook.url])
    assert notify("the run failed", "") and len(webhook.messages) == 1
    assert "--notify URL 1 could not be reached" in (said := capsys.readouterr().err) and "t0ken" not in said


@pytest.mark.parametrize("url", ["desk@example.org", "pigeon://t0ken", "slack://", "http://[", "https://"])
@pytest.mark.parametrize("command", [["annotate", "news"], ["serve", "--input", "news"]])
def test_a_url_that_cannot_work_is_refused_at_the_start(webhook, tmp_path, command, url):
    with pytest.raises(NegfocusError, match="--notify URL 1 is not one") as failure:
        CliRunner().invoke(app, [*command, "--out", str(tmp_path), "--notify", url], catch_exceptions=False)
    assert "t0ken" not in str(failure.value)


def test_a_failure_is_told_once_and_ctrl_c_not_at_all(webhook):
    with pytest.raises(KeyboardInterrupt), watched("the run"):
        raise KeyboardInterrupt
    with pytest.raises(ValueError), watched("the command"), watched("the flow"):
        raise ValueError("a bug")
    assert [(one["title"].rpartition(": ")[2], one["message"]) for one in webhook.messages] == [
        ("the command failed", "ValueError('a bug')")
    ]


def test_a_run_that_is_killed_is_told(webhook, tmp_path):
    code = "import os, negfocus_flows.runtime.notify as n\nwith n.watched('the run'): os.killpg(0, 9)"
    with started(sys.executable, "-c", code, log=tmp_path / "log") as process:
        assert process.wait(120) == -signal.SIGKILL
    [message] = eventually(lambda: webhook.messages, 60)
    assert message["title"].endswith("the run was killed")


def test_a_night_whose_input_is_gone_is_told(webhook, tmp_path):
    arguments = [tmp_path / "mount", "--out", tmp_path / "out", "--notify", webhook.url]
    assert run("negfocus", "annotate", *arguments, env={"NEGFOCUS_NOTIFY": ""}, check=False).returncode == 1
    assert [one["message"] for one in webhook.messages] == [f"The input {tmp_path}/mount does not exist."]


def test_only_the_nights_that_go_wrong_are_told(annotate, webhook, tmp_path):
    def night(text=None, **options):
        if text:
            news.write_text(text)
        annotate(news, out, **options)

    news, out = tmp_path / "today.jsonl", tmp_path / "out"
    night(articles("a", 20) + "{broken\n")
    assert webhook.messages == []
    night()
    night(articles("b", 4) + "{broken\n" * 6)
    with pytest.raises(NegfocusError):
        night("<html>Bad gateway</html>")
    headlines = [one["title"].partition(f"the run into {out} ")[2] for one in webhook.messages]
    assert headlines == ["read nothing new", "rejected far more than usual", "failed"]
    assert "6 of 10 records (60%), where 5% is usual" in webhook.messages[1]["message"]
    assert "No document could be read" in webhook.messages[2]["message"]
    with get_client(sync_client=True) as client:
        assert "h00k" not in repr([client.read_flow_runs(), client.read_logs()]) and not files_with(out, "h00k")
