import pytest
from hypothesis import given
from hypothesis import strategies as st

from negfocus_storage.dataset.layout import open_dataset
from negfocus_storage.dataset.options import InputOptions
from negfocus_storage.dataset.shards import LargeFile, Shard, plan_shards
from negfocus_storage.dataset.survey import split_file, survey_shard
from negfocus_storage.dataset.taper import Taper
from negfocus_storage.inputs import InputFile
from tests.running import articles


def files_of(sizes):
    return [InputFile(f"/news/{i}.txt", size, "stamp") for i, size in enumerate(sizes)]


@given(st.lists(st.integers(0, 9000)), st.integers(1, 20_000), st.integers(1, 8))
def test_each_file_is_in_one_shard_in_order_and_no_group_is_too_heavy(sizes, limit, shares):
    work = plan_shards(files_of(sizes), Taper(limit // 3, limit, shares))
    assert [file for item in work for file in item.files] == files_of(sizes)
    assert all(0 < item.weight <= limit for item in work if isinstance(item, Shard))


def test_many_tiny_files_make_few_shards():
    files = files_of([300] * 50_000)
    assert 2 <= len(plan_shards(files, Taper.among(2))) <= 50


@pytest.mark.parametrize("workers", [2, 7, 64])
def test_workers_that_take_shards_in_turn_finish_together(workers):
    loads = [0] * workers
    for shard in plan_shards(files_of([40_000] * 30_000), Taper.among(workers)):
        loads[loads.index(min(loads))] += shard.weight
    assert max(loads) - min(loads) < 1e6


def test_the_parts_of_a_file_hold_its_records_and_rejects_in_order(tmp_path):
    (path := tmp_path / "large.jsonl").write_text(articles("a", 40) + "{broken\n" + articles("b", 40))
    dataset, options = open_dataset(str(tmp_path / "out")), InputOptions()
    shards = split_file(dataset, LargeFile(InputFile(str(path), 1, "stamp"), Taper(500, 2000, 2)), options)
    assert len(shards) > 5
    assert shards[0].weight < shards[1].weight < shards[4].weight
    assert sum(shard.weight for shard in shards) == pytest.approx(shards[0].files[0].weight)
    surveys = [survey_shard(dataset, shard, options) for shard in shards]
    assert [one.doc_id for survey in surveys for one in survey.articles] == [
        f"{n}-{i}" for n in "ab" for i in range(40)
    ]
    assert [one.place for survey in surveys for one in survey.rejects] == ["line 41"]
    assert [survey.ended for survey in surveys] == [{}] * (len(shards) - 1) + [{str(path): True}]
