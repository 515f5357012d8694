"""Read a shard, split it into sentences, and keep those with a possible cue."""

import time
from functools import lru_cache
from itertools import islice

from negfocus.model.files import PAPER
from negfocus.paper.settings import Design
from negfocus_storage.dataset.history import CUT_SHORT
from negfocus_storage.dataset.rows import ShardRows
from negfocus_storage.dataset.shards import LargeFile, Shard
from negfocus_storage.dataset.spool import read_spool, split_file
from negfocus_storage.folder import Folder
from negfocus_storage.inputs import InputFile
from negfocus_storage.readers import read_records
from negfocus_storage.registry import ModelRef
from negfocus_tasks.job import RETRIES, Job, describe_error, step, timed


@step
def split(large: LargeFile, job: Job) -> list[Shard]:
    return split_file(job.dataset, large, job.reading)


@step
def parse(shard: Shard, job: Job) -> ShardRows:
    rows, context = ShardRows(), _reads_context(job.model)
    with timed(rows.tally, "parse"):
        if shard.spool:
            rows.extend(ShardRows.read(read_spool(job.dataset, shard.spool), job.reading, context))
            rows.inputs = {file.source: file.stamp for file in shard.files}
        else:
            for file in shard.files:
                if shard.limit is None or rows.records < shard.limit:
                    _add_file(rows, file, job, shard.limit and shard.limit - rows.records, context)
    return rows


@lru_cache(maxsize=1)
def _reads_context(model: ModelRef) -> bool:
    """Found without loading the model, which a parsing worker may never need."""
    if model.location is None:
        return False
    folder = Folder(model.location, scratch=".")
    return folder.exists(PAPER) and Design.model_validate_json(folder.read(PAPER)).reads_context


def _add_file(rows: ShardRows, file: InputFile, job: Job, limit: int | None, context: bool) -> None:
    """A file that keeps failing is left out whole, so that the others of its shard go on."""
    for attempt in range(RETRIES + 1):
        time.sleep(0.05 * attempt)
        try:
            records = read_records(file.source, job.reading)
            own = ShardRows.read(islice(records, limit), job.reading, context)
            rows.inputs[file.source] = file.stamp if next(records, None) is None else CUT_SHORT
        except Exception as error:
            rows.tally.failures[file.source] = describe_error(error)
        else:
            rows.tally.failures.pop(file.source, None)
            rows.extend(own)
            return
