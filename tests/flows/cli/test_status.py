import datetime
import json
import shutil

import pytest
from typer.testing import CliRunner

from negfocus_flows.cli import app
from negfocus_storage.dataset.layout import prepare
from negfocus_storage.dataset.runs import Run
from negfocus_storage.dataset.store import open_store
from negfocus_storage.registry import Registry
from tests.nights import jsonl, night, save, stories
from tests.running import ROOT


def status(*arguments):
    result = CliRunner().invoke(app, ["status", *map(str, arguments)])
    return result.exit_code, json.loads(result.stdout) if "--json" in arguments else result.stdout


def good_night(path, out):
    night(path, out, model=Registry().choose().version)


def record(out, hours_ago=0.0, **counts):
    started = datetime.datetime.now(datetime.UTC) - datetime.timedelta(hours=hours_ago)
    with open_store(prepare(str(out)), run := Run(f"run-{hours_ago}", str(out), "{}", started=started)):
        run.tally.counts.update(documents=counts.get("documents", 0))
        run.tally.rejects.update(malformed=counts.get("rejects", 0))
        run.status, run.seconds = "Completed", 60


@pytest.fixture
def out(tmp_path):
    (news := tmp_path / "a\x1b[2J.jsonl").write_text(jsonl(stories([1, 2, 3])) + "{broken\n")
    good_night(news, tmp_path / "out")
    return tmp_path / "out"


def test_a_healthy_dataset_is_told_in_a_few_lines_and_left_as_it_is(out):
    before = {path: path.stat().st_mtime_ns for path in out.rglob("*")}
    code, text = status(out)
    assert code == 0 and len(text.splitlines()) == 6 and "\x1b" not in text
    for fact in ("3 articles, whole", "3 articles (3 negations)", "1 malformed, such as", "Out of date    nothing"):
        assert fact in text
    code, facts = status(out, "--json")
    assert (code, facts["ok"], facts["whole"], facts["problems"], facts["running"]) == (0, True, True, [], None)
    assert (facts["last_good_run"]["added"], facts["rejects"][0]["place"]) == (3, "line 4")
    assert before == {path: path.stat().st_mtime_ns for path in out.rglob("*")}


def test_rows_of_another_model_are_out_of_date_but_no_alarm(out, tmp_path):
    night(save(tmp_path / "b.jsonl", stories([4, 5])), out, model="older")
    code, facts = status(out, "--json")
    assert (code, facts["articles"], facts["outdated"]) == (0, 5, 2)


def test_a_failed_run_is_an_alarm_until_a_good_one(out, tmp_path):
    with pytest.raises(ValueError), open_store(prepare(str(out)), Run("bad", str(out), "{}")):
        raise ValueError("the feed is down")
    code, facts = status(out, "--json")
    assert code == 1 and "the feed is down" in facts["problems"][0]
    assert (facts["last_run"]["status"], facts["last_good_run"]["added"]) == ("Failed", 3)
    good_night(save(tmp_path / "b.jsonl", stories([4])), out)
    assert status(out)[0] == 0


@pytest.mark.parametrize("store", ["disk", "s3"])
def test_a_run_that_is_going_on_is_told_from_one_that_was_killed(tmp_path, request, store):
    out = f"{request.getfixturevalue('s3')}/status" if store == "s3" else str(tmp_path / "out")
    good_night(save(tmp_path / "a.jsonl", stories([1])), out)
    with pytest.MonkeyPatch.context() as patch, open_store(prepare(out), Run("new", out, "{}")) as own:
        code, facts = status(out, "--json")
        assert (code, facts["running"]["run_id"], facts["last_run"]["status"]) == (0, "new", "Completed")
        patch.setattr(own, "save_run", lambda: None)  # so that its end is never recorded
    code, text = status(out)
    assert code == 1 and "was killed" in text


@pytest.mark.parametrize("table", ["documents", "negations", "rejects"])
@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_bytes(b"PAR1")])
def test_a_lost_or_damaged_file_is_an_alarm(out, table, damage):
    damage(part := max((out / table).iterdir(), key=lambda path: path.stat().st_size))
    code, text = status(out)
    assert code == 1 and "NOT whole" in text and f"{table}/{part.name}" in text


@pytest.mark.parametrize(
    ("hours_ago", "options", "code"),
    [
        ([92, 68, 44, 20], [], 0),
        ([108, 84, 60, 36], [], 1),
        ([108, 84, 60, 36], ["--max-age", 48], 0),
        ([500.2, 500.1, 500], [], 0),  # made once, and not on a schedule
        ([500], ["--max-age", 26], 1),
        ([50 + 24 * day for day in range(18, -1, -1) if day % 7 < 5], [], 0),  # weekdays, seen on a Sunday
    ],
)
def test_a_missed_night_is_an_alarm(tmp_path, hours_ago, options, code):
    for hours in hours_ago:
        record(tmp_path, hours)
    assert status(tmp_path, *options)[0] == code


@pytest.mark.parametrize(("usual", "now", "code"), [(0, 4, 0), (0, 8, 1), (10, 25, 0), (10, 35, 1), (60, 85, 1)])
def test_far_more_rejects_than_usual_are_an_alarm(tmp_path, usual, now, code):
    for hours, rejects in [(0.3, usual), (0.2, usual), (0.1, now)]:
        record(tmp_path, hours, documents=100 - rejects, rejects=rejects)
    assert status(tmp_path)[0] == code


def test_a_dataset_of_format_1_is_read_as_it_is(tmp_path):
    code, facts = status(shutil.copytree(ROOT / "tests/format-1", tmp_path / "old"), "--json")
    assert (code, facts["articles"], facts["outdated"], facts["last_good_run"]["added"]) == (0, 30, 30, None)


def test_a_monitor_gets_json_even_for_what_is_no_dataset(tmp_path):
    code, facts = status(tmp_path / "nowhere", "--json")
    assert (code, facts["ok"]) == (1, False) and "is not a dataset" in facts["problems"][0]
