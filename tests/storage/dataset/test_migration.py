"""tests/format-1 is what release 0.1 wrote from examples/."""

import json
import shutil
from itertools import count

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from negfocus_storage.dataset.article import Versions
from negfocus_storage.dataset.forgetting import forget
from negfocus_storage.dataset.health import check_dataset
from negfocus_storage.query.answers import ask
from negfocus_storage.schema import SCHEMAS
from tests.nights import files_with, killed_at, night, save, stories
from tests.running import ROOT, rows

FIXTURE = ROOT / "tests/format-1"


@pytest.fixture
def out(tmp_path):
    return shutil.copytree(FIXTURE, tmp_path / "out")


@pytest.fixture
def examples(tmp_path):
    return shutil.copytree(ROOT / "examples", tmp_path / "examples")


def has_every_old_row(out):
    for table in SCHEMAS:
        old = rows(FIXTURE, table)
        now = [
            {name: row[name] for name in old[0]}
            for row in rows(out, table)
            if old and row["run_id"] == old[0]["run_id"]
        ]
        assert sorted(now, key=repr) == sorted(old, key=repr)
    return True


def rewrite(out, table, change):
    [path] = (out / table).iterdir()
    pq.write_table(pa.Table.from_pylist(change(pq.read_table(path).to_pylist()), pq.read_schema(path)), path)


@pytest.mark.parametrize("with_state", [True, False])
def test_every_row_is_kept_and_the_same_inputs_add_none(out, examples, with_state):
    assert check_dataset(str(out), Versions.current("toy")).outdated == {Versions("391914315ff2", ""): 30}
    if not with_state:
        shutil.rmtree(out / "_state")
    for known in (30, 0):
        counts = night(examples, out).counts
        assert (counts["inferred"], counts["known"]) == (0, known)
    assert has_every_old_row(out) and len(rows(out, "documents")) == 30
    assert all(pq.read_schema(path).equals(SCHEMAS[table]) for table in SCHEMAS for path in (out / table).iterdir())
    assert {(row["cue_kind"], row["speaker"], row["meta"]) for row in rows(out, "negations")} == {
        ("verbal", None, None)
    }
    assert [run["added"] for run in sorted(rows(out, "runs"), key=lambda row: row["started"])] == [None, 0, 0]
    assert all(row["fingerprint"] for row in rows(out, "documents")) and not (out / "_state/published").exists()
    assert night(examples, out, prune=True).counts["removed"] == 0


def test_a_migration_that_dies_at_any_step_is_finished_by_the_next_run(tmp_path, news):
    save(news / "a.jsonl", stories([1]))
    for step in count():
        out = shutil.copytree(FIXTURE, tmp_path / str(step))
        with killed_at(step):
            night(news, out)
        with ask(str(out), "SELECT count(*) FROM negations WHERE cue_kind = 'verbal'") as answer:
            assert next(answer.batches) == [(110,)]
        migrated = not (out / "_state/published").exists()
        night(news, out)
        assert has_every_old_row(out) and len(rows(out, "documents")) == 31
        if migrated:
            break
    assert step > 5


def test_secrets_are_scrubbed(out, news):
    url = "https://desk:hunter2@example.org/a.jsonl?page=2&X-Amz-Signature=s3cret"
    for table in ("documents", "negations"):
        rewrite(out, table, lambda old: [row | {"source": url} for row in old])
    rewrite(out, "rejects", lambda _: [{"source": url, "kind": "failed", "reason": f"FileNotFoundError: {url}"}])
    run = {"parameters": json.dumps({"inputs": [url]}), "error": f"Cannot read {url}: no."}
    rewrite(out, "runs", lambda old: [row | run for row in old])
    shutil.copy(next(out.glob("runs/*")), out / "runs/20200101T000000-earlier.parquet")
    (out / "_state/published/000001.json").write_text(json.dumps({"inputs": {url: "1 2"}}))
    night(save(news / "a.jsonl", stories([1])), out)
    assert files_with(out, "hunter2") == files_with(out, "s3cret") == []
    assert sum(row["source"] == "https://example.org/a.jsonl?page=2" for row in rows(out, "negations")) == 110
    assert (len(list(out.glob("runs/*"))), len(rows(out, "runs"))) == (1, 3)


def test_a_refreshed_row_keeps_its_id_and_its_run(out, examples, model, monkeypatch):
    monkeypatch.setattr("tests.nights.find_nots", lambda text: model.annotate([text])[0])
    assert night(examples, out, refresh=True).counts["refreshed"] == 30

    def by_place(folder):
        place = ("document_key", "sentence_start", "cue_start", "verb_start")
        return {tuple(map(row.get, place)): (row["negation_id"], row["run_id"]) for row in rows(folder, "negations")}

    old, new = by_place(FIXTURE), by_place(out)
    assert len(both := old.keys() & new.keys()) > 80 and all(old[place] == new[place] for place in both)
    assert {row["model_version"] for row in rows(out, "negations")} == {"toy"}


def test_rows_that_format_1_doubled_stay_until_their_input_is_pruned(out, examples):
    def double(old):
        twins = [
            row | {"source": str(examples / "gone.jsonl"), "document_key": row["document_key"][::-1]} for row in old
        ]
        return old + twins

    rewrite(out, "documents", double), rewrite(out, "negations", double)
    assert night(examples, out).counts["added"] == 0 and len(rows(out, "negations")) == 220
    night(examples, out, prune=True)
    assert len(rows(out, "negations")) == 110


def test_an_old_row_is_edited_and_forgotten_like_any_other(out, examples, news):
    first, second, third = map(json.loads, (examples / "city-desk.jsonl").read_text().splitlines()[:3])
    forget(str(out), [third["id"]])
    edited = first | {"title": "A new headline", "text": f"{first['text']} More follows."}
    counts = night(save(news / "a.jsonl", [edited, stories([1])[0] | {"id": second["id"]}]), out).counts
    assert (counts["replaced"], counts["added"]) == (1, 1)
    counts = night(examples, out).counts
    assert (counts["inferred"], counts["forgotten"], len(rows(out, "documents"))) == (0, 1, 30)
