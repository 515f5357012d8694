"""On a cluster, a shard is admitted while earlier ones are still with the model, and they end in any order."""

from contextlib import contextmanager

import pytest

from negfocus_storage.dataset.article import Versions
from negfocus_storage.dataset.batch import Annotated
from negfocus_storage.dataset.intake import Intake
from negfocus_storage.dataset.layout import prepare
from negfocus_storage.dataset.options import InputOptions
from negfocus_storage.dataset.runs import Run
from negfocus_storage.dataset.shards import Shard
from negfocus_storage.dataset.store import open_store
from negfocus_storage.dataset.survey import survey_shard
from negfocus_storage.inputs import list_inputs
from tests.nights import find_nots, held, ids, night, save, stories, story
from tests.running import content, rows


@contextmanager
def in_flight(news, out):
    """The intake, a function that commits, and a batch for each changed input that has something new."""
    dataset, options = prepare(str(out)), InputOptions()
    with open_store(dataset, Run("run", dataset.url, "{}")) as store:
        intake = Intake(store, list_inputs([str(news)], str(out)), options, Versions.current("toy"))

        def commit(batch):
            texts = batch.texts(dataset)
            intake.commit(batch, Annotated(batch, dataset, list(map(find_nots, texts)), [t.count(".") for t in texts]))

        surveys = (survey_shard(dataset, Shard.of([file]), options) for file in intake.to_read)
        yield intake, commit, [batch for survey in surveys for batch in intake.admit([survey])]
        intake.finish()


@pytest.mark.parametrize("order", [[0, 1], [1, 0]])
def test_the_order_in_which_batches_end_does_not_matter(news, out, tmp_path, order):
    for folder in (out, tmp_path / "in-turn"):
        night(save(news / "0.jsonl", stories([1])), folder)
    save(news / "1.jsonl", [story(1, 1), story(2), story(3)])
    save(news / "2.jsonl", [story(1, 2), story(2, 1), story(3), story(4)])
    with in_flight(news, out) as (_, commit, batches):
        assert [len(batch.articles) for batch in batches] == [3, 3]
        for number in order:
            commit(batches[number])
    night(news, tmp_path / "in-turn")
    assert content(out) == content(tmp_path / "in-turn")
    assert night(news, out).counts["inputs_skipped"] == 3


def test_every_input_with_an_article_that_failed_is_tried_again(news, out):
    save(news / "1.jsonl", stories([1, 2]))
    save(news / "2.jsonl", stories([2]))
    save(news / "3.jsonl", stories([1]))
    with in_flight(news, out) as (intake, commit, [batch]):
        good, bad = batch.halves()
        commit(good)
        intake.fail(bad, "The worker died.")
    assert sorted(row["source"][-7:] for row in rows(out, "rejects")) == ["1.jsonl", "2.jsonl"] and held(out) == ids(
        [1]
    )
    (news / "1.jsonl").unlink()
    counts = night(news, out, prune=True).counts
    assert (counts["inputs_skipped"], counts["inferred"], held(out), rows(out, "rejects")) == (1, 1, ids([1, 2]), [])
