from hypothesis import given
from hypothesis import strategies as st

from negfocus_storage.dataset.history import Pending
from negfocus_storage.dataset.layout import open_dataset
from negfocus_storage.dataset.shards import LargeFile, Shard, plan_shards, shard_size
from negfocus_storage.dataset.spool import read_spool, split_file
from negfocus_storage.inputs import InputFile
from negfocus_storage.readers import read_records
from negfocus_storage.readers.records import ReadOptions
from tests.running import articles


def pending(sizes):
    return [Pending(InputFile(f"/news/{i}.txt", size, "stamp"), "new") for i, size in enumerate(sizes)]


@given(st.lists(st.integers(0, 9000)), st.integers(1, 20_000))
def test_each_file_is_in_one_shard_and_no_group_is_too_heavy(sizes, limit):
    work = list(plan_shards(pending(sizes), limit))
    assert sorted(file.source for item in work for file in item.files) == sorted(p.file.source for p in pending(sizes))
    assert all(0 < item.weight <= limit for item in work if isinstance(item, Shard))


def test_many_tiny_files_make_few_shards():
    files = pending([300] * 50_000)
    assert 2 <= len(list(plan_shards(files, shard_size(files, workers=2)))) <= 10


def test_the_parts_of_a_file_hold_its_records_and_rejects_in_order(tmp_path):
    (path := tmp_path / "large.jsonl").write_text(articles("a", 40) + "{broken\n" + articles("b", 40))
    dataset, options = open_dataset(str(tmp_path / "out")), ReadOptions()
    shards = split_file(dataset, LargeFile(InputFile(str(path), 1, "stamp"), 2000, frozenset()), options)
    assert len(shards) > 5
    assert [one for shard in shards for one in read_spool(dataset, shard.spool)] == list(
        read_records(str(path), options)
    )
