"""Crashes, and a ledger that does not match the tables."""

import shutil
from itertools import count

import pandas as pd
import pyarrow.parquet as pq
import pytest

from negfocus.errors import NegfocusError
from negfocus_storage.dataset import parts
from negfocus_storage.dataset.article import Versions
from negfocus_storage.dataset.forgetting import forget
from negfocus_storage.dataset.health import check_dataset
from negfocus_storage.folder import Folder
from tests.nights import held, ids, killed_at, night, save, stored, stories, story
from tests.running import content, rows

PART = "part-000000.parquet"


def health(out, model="toy", **options):
    return check_dataset(str(out), Versions.current(model), **options)


@pytest.fixture
def two_nights(news, out, tmp_path):
    """The first night's input is gone. Its state, and the whole dataset, are backed up."""
    night(save(news / "today.jsonl", stories([1, 2])), out)
    shutil.copytree(out, tmp_path / "backup")
    night(save(news / "today.jsonl", [story(2, 1), *stories([3, 4])]), out)
    return stored(out)


def restore(name):
    def mishap(out):
        shutil.rmtree(out / name)
        shutil.copytree(out.with_name("backup") / name, out / name)

    return mishap


@pytest.mark.parametrize(
    "mishap",
    [
        lambda out: shutil.rmtree(out / "_state"),
        lambda out: (out / "_state/ledger.json").write_text("{"),
        lambda out: (out / "_state/ledger.json").write_text("{}"),
        lambda out: (out / "_state/format.json").write_text("?"),
        lambda out: (out / "_state/seen" / PART).write_text("?"),
        lambda out: shutil.rmtree(out / "_state/inputs"),
        lambda out: shutil.rmtree(out / "runs"),
        lambda out: pq.write_table(pq.read_table(out / "negations" / PART), out / "negations" / PART),
        restore("_state"),
    ],
)
def test_the_record_is_mended_from_the_tables(two_nights, news, out, mishap):
    mishap(out)
    save(news / "next.jsonl", [story(2), story(5)])
    assert night(news, out).counts["inferred"] == 1
    assert {table: [row for row in own if row["doc_id"] != "s5"] for table, own in stored(out).items()} == two_nights
    assert health(out, verify=True).is_whole


def test_a_table_that_pandas_saved_keeps_its_rows(two_nights, news, out):
    frame = pd.read_parquet(path := out / "rejects" / PART)
    frame.loc[0] = ["elsewhere", "line 1", "empty", "Nothing.", "r"]
    frame.to_parquet(path)
    night(news, out)
    assert [row["source"] for row in rows(out, "rejects")] == ["elsewhere"]


def test_tables_from_a_backup_are_brought_up_to_date(two_nights, news, out):
    restore("documents")(out), restore("negations")(out)
    night(news, out)
    assert held(out) == ids([1, 2, 3, 4]) and len(rows(out, "negations")) == 5


@pytest.mark.parametrize("table", ["documents", "negations"])
def test_what_a_missing_file_held_is_redone_and_its_other_rows_stay(two_nights, news, out, table):
    (out / table / PART).unlink()
    assert health(out).differing == [f"{table}/{PART}"]
    tally = night(news, out)
    assert held(out) == ids([1, 2, 3, 4]) and "has lost rows" in str(tally.warnings)
    lost = [row for row in two_nights["negations"] if row not in rows(out, "negations") and row["doc_id"] != "s1"]
    assert len(rows(out, "negations")) == (5 if table == "documents" else 4) and len(lost) == 4 * (table == "negations")
    assert (health(out).damaged, health(out).is_whole) == (1, False)
    night(save(news / "found.jsonl", stories([1])), out)
    assert {row["negation_id"] for row in rows(out, "negations")} == {r["negation_id"] for r in two_nights["negations"]}
    assert health(out).is_whole


@pytest.mark.parametrize(
    ("mishap", "message"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-200]), "is damaged .* move it out"),
        (lambda path: path.write_bytes(path.read_bytes()[:40] + b"????" + path.read_bytes()[44:]), "is damaged"),
        (
            lambda path: pq.write_table(pq.read_table(path).append_column("mine", [[1] * 5]), path),
            r"columns .*\(mine\)",
        ),
        (lambda path: shutil.copy(path, path.with_name("copy.parquet")), "stray copy"),
    ],
)
def test_a_run_stops_at_what_it_cannot_mend_and_changes_nothing(two_nights, news, out, mishap, message):
    mishap(out / "negations" / PART)
    before = {path: path.read_bytes() for path in out.rglob("*.parquet")}
    with pytest.raises(NegfocusError, match=message):
        night(news, out)
    assert {path: path.read_bytes() for path in out.rglob("*.parquet")} == before
    assert not health(out).is_whole


def test_a_run_stops_if_the_list_of_forgotten_articles_is_missing(two_nights, news, out):
    forget(str(out), ["s3"])
    shutil.rmtree(out / "forgotten")
    with pytest.raises(NegfocusError, match="forgotten articles would come back"):
        night(news, out)


def test_a_newer_format_is_left_alone(two_nights, news, out):
    (out / "_state/format.json").write_text('{"format": 99}')
    with pytest.raises(NegfocusError, match="has format 99"):
        night(news, out)


def test_a_run_that_dies_at_any_step_loses_nothing(two_nights, news, out, tmp_path):
    save(news / "today.jsonl", [story(3, 1), story(4), story(5)])
    night(news, clean := shutil.copytree(out, tmp_path / "clean"), prune=True)
    for step in count():
        copy = shutil.copytree(out, tmp_path / str(step))
        with killed_at(step) as died:
            night(news, copy, prune=True)
        if not died:
            break
        for table in ("documents", "negations"):  # as a reader finds them before the next run
            keys = {(row["doc_id"], row["document_key"]) for row in rows(copy, table)}
            assert len(keys) == len(dict(keys)) and dict(keys).keys() >= {"s3", "s4"}
        assert health(copy).is_whole
        night(news, copy, prune=True)
        assert content(copy) == content(clean) and not list(copy.glob("_state/staged/*"))
    assert step > 10


def test_state_that_was_backed_up_during_a_change_does_not_undo_later_ones(news, out, tmp_path, monkeypatch):
    night(save(news / "a.jsonl", stories([1])), out)
    move = Folder.move

    def back_up_first(folder, name, to):
        if to.startswith("negations/") and not (tmp_path / "state").exists():
            shutil.copytree(out / "_state", tmp_path / "state")
        move(folder, name, to)

    monkeypatch.setattr(Folder, "move", back_up_first)
    night(save(news / "a.jsonl", stories([2])), out)
    night(save(news / "a.jsonl", stories([3])), out)
    shutil.rmtree(out / "_state")
    shutil.copytree(tmp_path / "state", out / "_state")
    night(news, out)
    assert held(out) == sorted(row["doc_id"] for row in rows(out, "negations")) == ids([1, 2, 3])


def test_nights_leave_no_pile_of_files(news, out):
    for day in range(8):
        night(save(news / f"{day}.jsonl", [*stories([day]), {"text": ""}]), out)
    assert len([path for path in out.rglob("*") if path.is_file()]) == 9 and len(rows(out, "runs")) == 8


def test_no_row_moves_to_another_file_and_emptied_files_go_when_they_pile_up(news, out, monkeypatch):
    def files():
        return {
            one["doc_id"].as_py(): path.name
            for path in out.glob("negations/*")
            for one in pq.read_table(path).to_struct_array()
        }

    monkeypatch.setattr(parts, "FULL_ROWS", {"documents": 1})
    night(save(news / "a.jsonl", stories(range(12))), out, shard_bytes=1)
    before = files()
    night(save(news / "a.jsonl", [story(3, 1), story(11)]), out, prune=True, refresh=True, model="other")
    assert files() == {name: before[name] for name in ("s3", "s11")}
    assert len(list(out.glob("negations/*"))) == len(list(out.glob("documents/*"))) == 3


def test_a_reader_who_has_a_files_old_footer_still_finds_its_rows_after_an_addition(news, out):
    for day in range(3):
        night(save(news / f"{day}.jsonl", [*stories(range(30 * day, 30 * day + 30), outlet="Post"), {"text": ""}]), out)
        paths = [out / table / PART for table in ("negations", "documents", "rejects")]
        if day < 2:
            before = [(pq.read_metadata(path), pq.ParquetFile(path).read()) for path in paths]
    for path, (footer, old) in zip(paths, before, strict=True):
        assert pq.ParquetFile(path, metadata=footer).read().equals(old) and pq.read_metadata(path).num_rows > len(old)


def test_a_full_file_has_its_small_row_groups_merged(news, out, monkeypatch):
    monkeypatch.setattr(parts, "FULL_ROWS", {"documents": 4})
    night(save(news / "a.jsonl", stories(range(6))), out, shard_bytes=1)
    assert [pq.read_metadata(path).num_row_groups for path in sorted(out.glob("negations/*"))] == [1, 2]


def test_health_counts_what_is_out_of_date(two_nights, out):
    assert (health(out).articles, health(out).outdated) == (4, {})
    assert health(out, "other").outdated == {Versions.current("toy"): 4}
