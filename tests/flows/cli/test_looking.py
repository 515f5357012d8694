"""The commands that only look: explain, query and report."""

import csv
import json
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from typer.testing import CliRunner

from negfocus.errors import NegfocusError
from negfocus_flows.cli import app
from tests.handmade import BANK, NEWS, WIRE, write_dataset

NEGFOCUS = Path(sys.executable).with_name("negfocus")
EVERY_FILTER = shlex.split(
    "--verb pay --verb sell --subject bank --focus-role ARG1 --kind open "
    "--since 2026-03-01 --until 2026-03-31 --min-confidence 0.5 --unique "
    "--search cafe --cue-kind verbal --mood assert --where outlet=example.org"
)


@pytest.fixture
def news(tmp_path):
    return write_dataset(tmp_path / "out", NEWS)


def printed(*arguments, stdin=None):
    result = CliRunner().invoke(app, arguments, input=stdin, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def imported(*arguments):
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    log = subprocess.run([NEGFOCUS, *arguments], env=environment, capture_output=True, text=True, check=True).stderr
    return {line.rpartition("|")[2].strip() for line in log.splitlines()}


def test_filters_alone_give_whole_rows(news):
    [row] = json.loads(printed("query", news, "--format", "json", *EVERY_FILTER))
    assert row.items() >= (BANK.to_row() | {"published": "2026-03-31"}).items()


def test_csv_shows_the_scope_with_its_cue(news):
    [row] = csv.DictReader(printed("query", news, "--format", "csv", "--search", "café").splitlines())
    assert (row["statement"], "scope_text" in row) == ("The central bank didn’t pay the café", False)


def test_columns_are_chosen_by_name(tmp_path):
    arguments = ["--columns", "Speaker, section,outlet,copies,outlets,carried_by", "--unique", "--format", "csv"]
    assert printed("query", write_dataset(tmp_path, WIRE), *arguments).splitlines() == [
        "Speaker,section,outlet,copies,outlets,carried_by",
        "a juror,Courts,Gazette,1,1,Gazette",
        "the ministry,Health; Politics,Wire,4,3,Wire; Gazette; post.example",
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--columns", 'sentence,x" FROM runs --'], "no article has a field called x.*The columns are: negation_id"),
        (["--columns", ","], "is empty"),
        (["FROM runs", "--columns", "sentence"], "cannot be given with SQL"),
        (["--since", "March"], "--since March is not a date"),
    ],
)
def test_a_mistaken_option_is_explained(news, arguments, message):
    with pytest.raises(NegfocusError, match=message):
        printed("query", news, *arguments)


def test_a_month_is_taken_whole(news):
    sql = "SELECT min(published), max(published) FROM documents"
    assert printed("query", news, sql, "--since", "2026-03", "--until", "2026-03").split()[-2:] == [
        "2026-03-01",
        "2026-03-31",
    ]


def test_filters_narrow_what_sql_sees(news):
    sql = "SELECT count(*) AS n, (SELECT started FROM runs) AS started FROM negations"
    assert printed("query", news, sql, "--unique", "--format", "csv") == "n,started\n4,2026-04-01 02:30:00+00:00\n"


def test_a_query_plan_is_printed_as_drawn(news):
    assert len(printed("query", news, "EXPLAIN FROM negations").splitlines()) > 3


def test_the_report_takes_the_same_filters(news, tmp_path):
    printed("report", news, "--out", str(tmp_path / "page.html"), *EVERY_FILTER)
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert (page.count('"pieces":'), page.count('class="chip"')) == (1, 12)


@pytest.mark.parametrize("output", ["table", "csv", "json"])
def test_head_ends_an_endless_query_quietly(news, output):
    command = [NEGFOCUS, "query", news, "FROM range(1_000_000_000_000)", "--format", output]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as query:
        assert query.stdout.readline()
        query.stdout.close()
        assert (query.stderr.read(), query.wait()) == (b"", 0)


def test_ctrl_c_ends_a_long_query_quietly(news, tmp_path):
    started = tmp_path / "started.csv"
    sql = f"COPY (SELECT 1) TO '{started}'; SELECT sum(range) FROM range(1_000_000_000_000)"
    with subprocess.Popen([NEGFOCUS, "query", news, sql], stderr=subprocess.PIPE) as query:
        try:
            while not started.exists() and query.poll() is None:
                time.sleep(0.05)
            query.send_signal(signal.SIGINT)
            assert (query.communicate(timeout=30)[1], query.returncode) == (b"", -signal.SIGINT)
        finally:
            query.kill()


def test_mistaken_sql_gets_a_message_and_no_traceback(news):
    result = subprocess.run([NEGFOCUS, "query", news, "SELECT nope FROM rejects"], capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.startswith("negfocus: Binder Error")
    assert result.stderr.endswith("Columns of rejects: source, place, kind, reason, run_id\n")


def test_explain_prints_the_rows_of_the_python_interface(model):
    text = "Prices rose. The café won’t reopen until March."
    [[negation]] = model.annotate([text])
    others = [{"role": one.role, "text": one.text, "confidence": one.confidence} for one in negation.runners_up]
    rows = [negation.to_row() | {"runners_up": others}]
    assert {negation.focus_text, *(other["text"] for other in others)} >= {"reopen", "until March"}
    assert json.loads(printed("explain", text, "--json")) == rows
    assert json.loads(printed("explain", "--json", stdin=text.encode("utf-8-sig"))) == rows


def test_explain_marks_the_text_or_says_that_nothing_is_negated():
    assert "<not>" in printed("explain", "-", stdin="The plant will not reopen.")
    assert printed("explain", "It rained.") == "No negated verb found.\n"
    assert printed("explain", "", "--json") == "[]\n"


def test_explain_refuses_bytes_that_are_not_text():
    assert "not UTF-8 at byte 3" in str(CliRunner().invoke(app, ["explain"], input=b"caf\xe9").exception)


def test_help_and_explain_import_nothing_heavy():
    heavy = {"prefect", "dask", "torch", "pyarrow", "pandas", "duckdb"}
    assert imported("--help") & {*heavy, "numpy", "typer"} == {"typer"}
    assert imported("explain", "It won't open.") & {*heavy, "rich"} == {"rich"}


def test_an_export_takes_its_format_from_its_ending(news, tmp_path):
    printed("export", news, "--out", tmp_path / "news.CONLL")
    assert "\treopen\t" in (tmp_path / "news.CONLL").read_text()
    with pytest.raises(NegfocusError, match=r"Give --format.*query --format csv"):
        printed("export", news, "--out", tmp_path / "news.csv")
