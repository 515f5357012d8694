"""Exactly once, with the real steps run in this process, so that a crash can be put at every write."""

import os
import shutil
from contextlib import suppress
from itertools import count

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from negfocus.errors import NegfocusError
from negfocus_flows.annotate.plan import find_deleted, find_pending
from negfocus_storage.dataset.layout import prepare
from negfocus_storage.dataset.ledger import open_ledger
from negfocus_storage.dataset.shards import Shard, plan_shards
from negfocus_storage.dataset.taper import Taper
from negfocus_storage.folder import Folder
from negfocus_storage.inputs import list_inputs
from negfocus_storage.readers.records import ReadOptions
from negfocus_storage.registry import ModelRef
from negfocus_tasks.infer import infer
from negfocus_tasks.job import Job
from negfocus_tasks.parse import parse, split
from negfocus_tasks.write import trim, write
from tests.running import articles, content, rows, run_ids

MODEL = ModelRef.at(None)
SHARD = 3000  # two small files, or about 18 articles of a large one
LARGE = 30
clock = count(1)


class Crash(BaseException):
    pass


def put(folder, name, size, word=None):
    folder.mkdir(exist_ok=True)
    (path := folder / f"{name}.jsonl").write_text(articles(word or name, size))
    os.utime(path, (0, next(clock)))


def annotate(news, out, run_id="run", prune=False, verify=False):
    """Returns the sources of each shard that was done."""
    job, done = Job(run_id, str(out), MODEL, ReadOptions()), []
    with open_ledger(prepare(job.out), verify) as ledger:
        files = list_inputs([str(news)], job.out)
        for item in plan_shards(find_pending(files, ledger.history, job.reading, None), Taper.even(SHARD)):
            for shard in [item] if isinstance(item, Shard) else split.fn(item, job):
                parsed = parse.fn(shard, job)
                ledger.commit(write.fn(shard, parsed, infer.fn(parsed, job, "cpu"), job)[0])
                done.append([file.source.rpartition("/")[2][0] for file in shard.files])
        deleted = find_deleted(files, ledger.history) if prune else set()
        ledger.settle([(entry, trim.fn(entry, keep, job)) for entry, keep in ledger.trims(deleted)], deleted)
    return done


def crashing(news, out, at, **options):
    """Run until the given change to the dataset is about to be made. Returns whether it got that far."""
    changes = count()
    with pytest.MonkeyPatch.context() as patch, suppress(Crash):
        for name in ("move", "remove"):

            def change(*arguments, real=getattr(Folder, name)):  # noqa: B008
                is_tidying = arguments[-1].endswith(".partial")
                if not is_tidying and next(changes) >= at:
                    raise Crash
                real(*arguments)

            patch.setattr(Folder, name, change)
        annotate(news, out, **options)
        return False
    return True


def clean(news, tmp_path):
    out = tmp_path / f"clean-{next(clock)}"
    annotate(news, out)
    return content(out)


@pytest.fixture
def news(tmp_path):
    for name, size in {"a": 1, "b": 2, "c": 12, "d": LARGE}.items():
        put(tmp_path / "news", name, size)
    return tmp_path / "news"


@pytest.fixture
def out(news, tmp_path):
    assert annotate(news, tmp_path / "out", "first") == [["a", "b"], ["c"], ["d"], ["d"]]
    return tmp_path / "out"


def test_only_new_and_changed_inputs_are_annotated(news, out, tmp_path):
    assert annotate(news, out) == []
    put(news, "e", 1)
    put(news, "b", 1, "gale")
    assert annotate(news, out, "second") == [["b", "e"]]
    assert content(out) == clean(news, tmp_path)
    assert {doc for doc, run_id in run_ids(out).items() if run_id == "second"} == {"gale-0", "e-0"}


def test_a_deleted_input_keeps_its_rows_until_pruned(news, out, tmp_path):
    (news / "a.jsonl").unlink()
    put(news, "b", 1, "gale")
    annotate(news, out)
    assert run_ids(out)["a-0"] == "first"
    annotate(news, out, prune=True)
    assert content(out) == clean(news, tmp_path)


def test_pruning_spares_inputs_that_are_only_left_out(news, out):
    before = content(out)
    annotate(news / "c.jsonl", out, prune=True)
    assert content(out) == before


def test_a_crash_at_any_write_is_finished_by_the_next_run(news, out, tmp_path):
    put(news, "a", 2, "gale")
    put(news, "d", 1, "calm")
    put(news, "e", 1)
    (news / "c.jsonl").unlink()
    expected, files = clean(news, tmp_path), {path.relative_to(out) for path in out.glob("*/part-*")}
    for at in count():
        copy = shutil.copytree(out, tmp_path / f"crash-{at}")
        if not crashing(news, copy, at, prune=True):
            break
        content(copy)  # every file opens
        annotate(news, copy, prune=True)
        assert content(copy) == expected
        assert all((copy / file).exists() for file in files)
        assert not any((copy / "_state/staged").iterdir())
    assert at > 15


def test_finished_parts_are_not_redone_and_old_rows_stand_until_all_are(news, out, tmp_path):
    before = content(out)
    put(news, "d", LARGE, "gale")
    at = next(at for at in count() if crashing(news, out, at) and any((out / "_state/held").glob("*")))
    assert at > 0 and content(out) == before
    assert annotate(news, out) == [["d"]]
    assert content(out) == clean(news, tmp_path)


def flip_a_bit(path):
    stat, data = path.stat(), bytearray(path.read_bytes())
    data[50] ^= 1
    path.write_bytes(data)
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))


@pytest.mark.parametrize(
    ("file", "damage", "redone"),
    [
        ("negations/part-000000.parquet", lambda path: path.write_bytes(path.read_bytes()[:99]), ["a", "b"]),
        ("documents/part-000002.parquet", lambda path: path.unlink(), ["d"]),
        ("_state/published/000001.json", lambda path: path.write_text("{"), ["c"]),
        ("negations/part-000001.parquet", flip_a_bit, ["c"]),
    ],
)
def test_a_damaged_file_is_redone_alone(news, out, file, damage, redone):
    before = content(out)
    damage(out / file)
    assert annotate(news, out, verify=damage is flip_a_bit) == [redone]
    assert content(out) == before


def test_a_copied_dataset_is_not_redone(news, out, tmp_path):
    assert annotate(news, shutil.copytree(out, tmp_path / "copy", copy_function=shutil.copy)) == []


def test_a_file_that_was_still_being_written_is_picked_up_whole(tmp_path):
    (news := tmp_path / "a.jsonl").write_text(articles("a", 3)[:-20])
    annotate(news, out := tmp_path / "out")
    assert (len(rows(out, "documents")), len(rows(out, "rejects"))) == (2, 1)
    news.write_text(articles("a", 3))
    annotate(news, out)
    assert (len(rows(out, "documents")), len(rows(out, "rejects"))) == (3, 0)


def test_tables_without_their_record_are_left_alone(news, out):
    before = content(out)
    shutil.rmtree(out / "_state")
    with pytest.raises(NegfocusError, match="no record of what they hold"):
        annotate(news, out)
    assert content(out) == before


nights = st.tuples(st.sampled_from("abc"), st.sampled_from([None, 0, 1, 2, LARGE]), st.integers(0, 25))


@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(nights, min_size=2, max_size=6))
def test_any_history_of_edits_and_crashes_ends_as_a_clean_run(tmp_path_factory, history):
    folder = tmp_path_factory.mktemp("history")
    put(news := folder / "news", "z", 1)
    for night, (name, size, at) in enumerate(history):
        if size is None:
            (news / f"{name}.jsonl").unlink(missing_ok=True)
        else:
            put(news, name, size, f"{name}{night}")
        crashing(news, folder / "out", at, prune=True)
    annotate(news, folder / "out", prune=True)
    assert content(folder / "out") == clean(news, folder)
