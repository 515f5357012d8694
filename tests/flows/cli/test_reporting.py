"""The page that takes a reporter's question from a CSV to a report and a spreadsheet."""

import json
import re
import shlex
import shutil

from openpyxl import load_workbook
from typer.testing import CliRunner

from negfocus_flows.cli import app
from tests.running import ROOT


def test_three_commands_say_what_the_ministry_denied_and_who_carried_it(api, scheduler, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "docs", "docs")
    page = (ROOT / "docs" / "reporting.md").read_text(encoding="utf-8")
    annotate, report, export = map(shlex.split, re.findall(r"^negfocus (.+)", page, re.MULTILINE))
    for command in ([*annotate, "--scheduler", scheduler], report, export):
        result = CliRunner().invoke(app, command, catch_exceptions=False)
        assert result.exit_code == 0, result.output

    headings, *rows = load_workbook("ministry.xlsx").active.values
    rows = [dict(zip(headings, row, strict=True)) for row in rows]
    [clinics] = [row for row in rows if "close rural clinics" in row["Sentence"]]
    [vaccine] = [row for row in rows if "spoiled" in row["Sentence"]]
    assert (clinics["Carried by"], clinics["section"]) == ("Newswire; Gazette; Evening Post", "Health")
    assert clinics["Sentence after"] == "It plans to cut their opening hours first."
    assert vaccine["Carried by"] == "Gazette; Coast Courier"
    assert not any(word in row["Sentence"] for row in rows for word in ("ferry", "finished its budget"))

    html = (tmp_path / "ministry.html").read_text(encoding="utf-8")
    cards = json.loads(re.search(r'id="data">(.*?)</script>', html, re.DOTALL)[1])
    assert ["; ".join(card["carriers"]) for card in cards] == [row["Carried by"] for row in rows]
    assert "<h1>What the ministry denied</h1>" in html
