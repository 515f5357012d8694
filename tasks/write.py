"""Add the affirmative alternatives, and stage a shard's files for the flow to commit."""

import uuid
from collections import Counter

from negfocus_storage.dataset.history import Entry
from negfocus_storage.dataset.layout import stage
from negfocus_storage.dataset.rows import ShardRows
from negfocus_storage.dataset.runs import Tally
from negfocus_storage.dataset.shards import Shard
from negfocus_storage.dataset.trimming import trim_entry
from negfocus_tasks.infer import Inferred
from negfocus_tasks.job import Job, step, timed
from negfocus_tasks.workers import model_parser


@step
def write(shard: Shard, rows: ShardRows, inferred: Inferred, job: Job) -> tuple[Entry, Tally]:
    tally, version = Tally(Counter(shards=1)), job.model.version
    with timed(tally, "write"):
        found = (
            model_parser(job.model).interpret(rows.parsed, inferred.predictions)
            if rows.parsed and inferred.predictions
            else []
        )
        tables = rows.tables(found, version, job.run_id)
        # Dask may run a task again after a worker dies. Under a fresh id, that cannot touch what was committed.
        staged_id = uuid.uuid4().hex
        entry = Entry(
            id=staged_id,
            inputs=rows.inputs,
            reading=job.reading.model_dump_json(exclude_defaults=True),
            part=shard.part,
            parts=shard.parts,
            taper=shard.taper,
            model_version=version,
            documents=tables["documents"].num_rows,
            files=stage(job.dataset, staged_id, tables),
        )
    tally.counts["negations"] = tables["negations"].num_rows
    tally.add(rows.tally)
    tally.add(inferred.tally)
    return entry, tally


@step
def trim(entry: Entry, keep: set[str], job: Job) -> Entry:
    return trim_entry(job.dataset, entry, keep)
