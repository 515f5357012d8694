"""Read a shard, split it into sentences, and encode those with a possible cue."""

import time
from itertools import islice

from negfocus_storage.dataset.history import CUT_SHORT
from negfocus_storage.dataset.rows import ShardRows
from negfocus_storage.dataset.shards import LargeFile, Shard
from negfocus_storage.dataset.spool import read_spool, split_file
from negfocus_storage.inputs import InputFile
from negfocus_storage.readers import read_records
from negfocus_tasks.job import RETRIES, Job, describe_error, step, timed
from negfocus_tasks.workers import model_parser


@step
def split(large: LargeFile, job: Job) -> list[Shard]:
    return split_file(job.dataset, large, job.reading)


@step
def parse(shard: Shard, job: Job) -> ShardRows:
    rows, parser = ShardRows(), model_parser(job.model)
    with timed(rows.tally, "parse"):
        if shard.spool:
            rows.extend(ShardRows.read(read_spool(job.dataset, shard.spool), job.reading))
            rows.inputs = {file.source: file.stamp for file in shard.files}
        else:
            for file in shard.files:
                if shard.limit is None or rows.records < shard.limit:
                    _add_file(rows, file, job, shard.limit and shard.limit - rows.records)
        rows.parse(parser)
    return rows


def _add_file(rows: ShardRows, file: InputFile, job: Job, limit: int | None) -> None:
    """A file that keeps failing is left out whole, so that the others of its shard go on."""
    for attempt in range(RETRIES + 1):
        time.sleep(0.05 * attempt)
        try:
            records = read_records(file.source, job.reading)
            own = ShardRows.read(islice(records, limit), job.reading)
            rows.inputs[file.source] = file.stamp if next(records, None) is None else CUT_SHORT
        except Exception as error:
            rows.tally.failures[file.source] = describe_error(error)
        else:
            rows.tally.failures.pop(file.source, None)
            rows.extend(own)
            return
