"""A run's steps one after another in this process, as `--dry-run` takes them."""

from collections import deque
from collections.abc import Callable, Iterable

from negfocus_storage.dataset.batch import Annotated, Batch
from negfocus_storage.dataset.intake import Intake, fills_a_wave
from negfocus_storage.dataset.options import InputOptions
from negfocus_storage.dataset.shards import LargeFile, Shard
from negfocus_storage.dataset.survey import Survey, split_file, survey_shard


def run_in_turn(
    intake: Intake,
    work: Iterable[Shard | LargeFile],
    options: InputOptions,
    annotate: Callable[[Batch], Annotated] | None = None,
) -> None:
    """Without `annotate`, no article has any negation."""
    dataset, queue, wave = intake.store.dataset, deque(work), list[Survey]()
    while queue:
        item = queue.popleft()
        result = (
            split_file(dataset, item, options) if isinstance(item, LargeFile) else survey_shard(dataset, item, options)
        )
        if isinstance(result, Survey):
            wave.append(result)
        else:
            queue.extendleft(reversed(result))
        if isinstance(item, Shard) and item.spool:
            dataset.remove(item.spool)
        if not queue or fills_a_wave(wave):
            for batch in intake.admit(wave):
                count = len(batch.articles)
                intake.commit(
                    batch, annotate(batch) if annotate else Annotated(batch, dataset, [[]] * count, [0] * count)
                )
            wave = []
