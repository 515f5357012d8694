import datetime
import json
import os
import shutil
import subprocess
from dataclasses import replace
from importlib.metadata import version

import dask.dataframe as dd
import duckdb
import fsspec
import pandas as pd
import pyarrow.parquet as pq
import pytest
from distributed import Client, get_task_stream
from prefect import get_client

from negfocus.errors import NegfocusError
from negfocus.model.confidence import Calibration
from negfocus.model.files import SHIPPED, Manifest
from negfocus_storage.dataset.layout import LOCK, prepare
from negfocus_storage.lock import exclusive
from negfocus_storage.readers.records import ReadOptions
from negfocus_storage.schema import FORMAT_KEY, SCHEMAS
from tests.running import articles, content, rows, run_ids


@pytest.fixture
def news(tmp_path):
    (folder := tmp_path / "news").mkdir()
    (folder / "a.jsonl").write_text(articles("a", 3))
    (folder / "b.jsonl").write_text(articles("b", 2))
    return folder


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def last_run(out):
    return max(rows(out, "runs"), key=lambda row: row["started"])


def test_every_column_is_filled_and_every_record_accounted_for(annotate, model, news, out):
    text = "Talks ended. The plant won’t reopen until March."
    story = {"id": 7, "title": "Plant shut", "url": "https://example.org/7", "date": "2026-03-04", "text": text}
    namesake = story | {"text": "The council will not meet in May. Its hall is shut."}
    (news / "c.jsonl").write_text(
        "\n".join([json.dumps(story | {"outlet": "Post"}), "{broken", *[json.dumps(namesake)] * 2])
    )
    summary = annotate(news, out)

    twins = [row for row in rows(out, "negations") if row["doc_id"] == "7"]
    assert len(twins) == len({row["negation_id"] for row in twins}) == len({row["document_key"] for row in twins}) == 2
    assert None not in [twins[0][name] for name in ("title", "url", "focus_text", "model_version", "run_id")]
    assert twins[0].items() >= model.annotate([text])[0][0].to_row().items()
    assert (twins[0]["published"], twins[0]["source"]) == (datetime.date(2026, 3, 4), str(news / "c.jsonl"))
    document = next(row for row in rows(out, "documents") if row["doc_id"] == "7")
    assert (document["words"], document["sentences"], document["negations"]) == (8, 2, 1)
    assert [(row["place"], row["kind"]) for row in rows(out, "rejects")] == [("line 2", "malformed")]
    run = last_run(out)
    assert (run["status"], run["documents"], run["negations"], run["rejects"]) == ("Completed", 7, 7, 1)
    assert (run["added"], run["known"], run["version"]) == (7, 1, version("negfocus"))
    assert (twins[0]["meta"], twins[0]["stages"]) == ([("outlet", "Post")], run["stages"])
    assert json.loads(run["parameters"])["out"] == str(out)
    assert "1 malformed, such as" in summary
    with get_client(sync_client=True) as client:
        artifacts = {one.type: one.data for one in client.read_artifacts() if str(one.flow_run_id) == run["run_id"]}
    assert artifacts["progress"] == 100 and "Negations  7" in artifacts["markdown"]


def test_tables_without_rows_open_everywhere(annotate, tmp_path, out):
    (news := tmp_path / "calm.txt").write_text("The ferry sailed on time.")
    annotate(news, out)
    for table, size in {"negations": 0, "documents": 1, "rejects": 0, "runs": 1}.items():
        frames = [pd.read_parquet(out / table), dd.read_parquet(out / table).compute(scheduler="sync")]
        frames.append(duckdb.sql(f"FROM '{out}/{table}/**/*.parquet'").df())
        assert [(len(frame), list(frame)) for frame in frames] == [(size, SCHEMAS[table].names)] * 3
        assert all(pq.read_metadata(path).metadata[FORMAT_KEY] == b"2" for path in (out / table).iterdir())


def test_inference_goes_to_gpu_workers_and_the_rest_to_the_others(annotate, scheduler, news, out):
    (news / "large.jsonl").write_text(articles("large", 60))
    with Client(scheduler, set_as_default=False) as client:
        names = {address: worker["name"] for address, worker in client.scheduler_info()["workers"].items()}
        with get_task_stream(client) as stream:
            summary = annotate(news, out, shard_mb=0.004)
    steps = {(task["key"].partition("-")[0], names[task["worker"]]) for task in stream.data}
    assert {worker for step, worker in steps if step == "infer"} == {"gpu"}
    assert steps >= {(step, "cpu") for step in ("read", "parse", "write")}  # an idle GPU worker may steal a few
    assert len(rows(out, "negations")) == 65 and last_run(out)["shards"] > 3
    assert "has the GPU resource, but torch sees no GPU" in summary


def test_cuda_on_workers_without_a_gpu_is_an_error(annotate, news, out):
    with pytest.raises(NegfocusError, match="has the GPU resource, but torch sees no GPU"):
        annotate(news, out, device="cuda")
    assert last_run(out)["status"] == "Failed"


def test_s3_in_and_out_over_two_nights(annotate, s3, tmp_path):
    bucket, news, out = fsspec.filesystem("s3"), f"{s3}/nightly/in", f"{s3}/nightly/out"
    bucket.pipe({f"{news}/a.jsonl": articles("a", 2).encode(), f"{news}/b.jsonl": articles("b", 1).encode()})
    annotate(news, out)
    first = run_ids(out)
    bucket.pipe({f"{news}/b.jsonl": articles("gale", 40).encode()})
    annotate(news, out, shard_mb=0.004)
    assert run_ids(out).keys() == {"a-0", "a-1", "b-0", *(f"gale-{i}" for i in range(40))}
    assert run_ids(out)["a-0"] == first["a-0"]
    assert "2 already done" in annotate(news, out, prune=True)
    assert run_ids(out).keys() == {"a-0", "a-1", *(f"gale-{i}" for i in range(40))}


def test_a_limited_first_try_is_completed_later(annotate, news, out, tmp_path):
    annotate(news, out, limit=4)
    assert sorted(run_ids(out)) == ["a-0", "a-1", "a-2", "b-0"]
    assert annotate(news, out, dry_run=True).split()[:2] == ["unfinished", str(news / "b.jsonl")]
    annotate(news, out)
    assert sorted(row["doc_id"] for row in rows(out, "negations")) == ["a-0", "a-1", "a-2", "b-0", "b-1"]


def test_only_refresh_redoes_what_another_model_wrote(annotate, news, out, tmp_path):
    other = shutil.copytree(SHIPPED, tmp_path / "model")
    replace(Manifest.read(other), calibration=Calibration(ceiling=0.5)).write(other)
    annotate(news, out, model=str(other))
    for refresh, folder in [(False, other), (True, SHIPPED)]:
        annotate(news, out, refresh=refresh)
        assert [row["model_version"] for row in rows(out, "negations")] == [Manifest.read(folder).version] * 5


def test_a_run_that_reads_nothing_fails_until_an_option_mends_it(annotate, tmp_path, out):
    (news := tmp_path / "a.csv").write_text("headline,story\nShut,The ferry did not sail.\n")
    for _ in range(2):
        with pytest.raises(NegfocusError, match="No document could be read"):
            annotate(news, out)
    with get_client(sync_client=True) as client:
        assert client.read_flow_run(last_run(out)["run_id"]).state.is_failed()
    annotate(news, out, reading=ReadOptions(text_field="story"))
    assert (len(rows(out, "negations")), rows(out, "rejects")) == (1, [])


def test_strict_fails_on_a_reject_and_keeps_the_rest(annotate, news, out):
    (news / "empty.txt").touch()
    with pytest.raises(NegfocusError, match="--strict"):
        annotate(news, out, strict=True)
    assert len(rows(out, "negations")) == 5


def test_an_unreadable_input_is_reported_and_tried_again(annotate, news, out):
    (broken := news / "c.jsonl").symlink_to("on-a-disk-that-is-not-mounted")
    (news / os.fsdecode(b"caf\xe9.txt")).write_text("It did not rain.")
    with pytest.raises(NegfocusError, match="2 of the inputs failed"):
        annotate(news, out)
    assert [row["kind"] for row in rows(out, "rejects")] == ["failed"] * 2 and len(rows(out, "negations")) == 5
    broken.unlink()
    broken.write_text(articles("c", 1))
    (news / os.fsdecode(b"caf\xe9.txt")).rename(news / "café.txt")
    annotate(news, out, prune=True)
    assert (rows(out, "rejects"), len(rows(out, "negations"))) == ([], 7)


def test_a_second_run_on_one_output_is_refused(annotate, news, out):
    with exclusive(prepare(str(out)), LOCK), pytest.raises(NegfocusError, match="Another run"):
        annotate(news, out)
    assert [path.name for path in out.iterdir()] == ["_state"]


def test_a_full_disk_fails_the_run_and_the_next_one_finishes(annotate, news, out, tmp_path):
    (news / "large.jsonl").write_text(articles("large", 150))
    out.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=130k", "tmpfs", out], capture_output=True).returncode:
        pytest.skip("mounting a small disk needs root")
    try:
        with pytest.raises(NegfocusError, match="No space left"):
            annotate(news, out, shard_mb=0.005)
        assert len(rows(out, "negations")) < 155
        subprocess.run(["mount", "-o", "remount,size=10m", out], check=True)
        annotate(news, out)
        annotate(news, tmp_path / "clean")
        assert content(out) == content(tmp_path / "clean")
    finally:
        subprocess.run(["umount", "--lazy", out], check=True)
