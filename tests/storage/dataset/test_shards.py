import pytest
from hypothesis import given
from hypothesis import strategies as st

from negfocus_storage.dataset.history import Pending
from negfocus_storage.dataset.layout import open_dataset
from negfocus_storage.dataset.shards import LargeFile, Shard, plan_shards
from negfocus_storage.dataset.spool import read_spool, split_file
from negfocus_storage.dataset.taper import Taper
from negfocus_storage.inputs import InputFile
from negfocus_storage.readers import read_records
from negfocus_storage.readers.records import ReadOptions
from tests.running import articles


def pending(sizes):
    return [Pending(InputFile(f"/news/{i}.txt", size, "stamp"), "new") for i, size in enumerate(sizes)]


@given(st.lists(st.integers(0, 9000)), st.integers(1, 20_000), st.integers(1, 8))
def test_each_file_is_in_one_shard_and_no_group_is_too_heavy(sizes, limit, shares):
    work = plan_shards(pending(sizes), Taper(limit // 3, limit, shares))
    assert sorted(file.source for item in work for file in item.files) == sorted(p.file.source for p in pending(sizes))
    assert all(0 < item.weight <= limit for item in work if isinstance(item, Shard))


def test_many_tiny_files_make_few_shards():
    files = pending([300] * 50_000)
    assert 2 <= len(plan_shards(files, Taper.among(2))) <= 20


@pytest.mark.parametrize("workers", [2, 7, 64])
def test_workers_that_take_shards_in_turn_finish_together(workers):
    loads = [0] * workers
    for shard in plan_shards(pending([40_000] * 30_000), Taper.among(workers)):
        loads[loads.index(min(loads))] += shard.weight
    assert max(loads) - min(loads) < 1e6


def test_the_parts_of_a_file_hold_its_records_and_rejects_in_order(tmp_path):
    (path := tmp_path / "large.jsonl").write_text(articles("a", 40) + "{broken\n" + articles("b", 40))
    dataset, options = open_dataset(str(tmp_path / "out")), ReadOptions()
    shards = split_file(dataset, LargeFile(InputFile(str(path), 1, "stamp"), Taper(500, 2000, 2), frozenset()), options)
    assert len(shards) > 5
    assert shards[0].weight < shards[1].weight < shards[4].weight
    assert sum(shard.weight for shard in shards) == pytest.approx(shards[0].files[0].weight)
    assert [one for shard in shards for one in read_spool(dataset, shard.spool)] == list(
        read_records(str(path), options)
    )
