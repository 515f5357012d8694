"""Read inputs, so that the flow can tell which of their articles are new."""

from negfocus_storage.dataset.shards import LargeFile, Shard
from negfocus_storage.dataset.survey import Survey, split_file, survey_shard
from negfocus_tasks.job import Job, Timed, step


@step
def split(work: LargeFile, job: Job) -> list[Shard] | Survey:
    return split_file(job.dataset, work, job.reading)


@step
def read(work: Shard, job: Job) -> Survey:
    timed = Timed(lambda: survey_shard(job.dataset, work, job.reading))
    timed.result.tally.seconds["parse"] = timed.seconds
    return timed.result
