"""Run the network on a shard's sentences."""

from negfocus.model.system import Predictions
from negfocus_storage.dataset.rows import ShardRows
from negfocus_storage.dataset.runs import Tally
from negfocus_tasks.job import Job, step, timed
from negfocus_tasks.workers import loaded_model


class Inferred:
    """Each sentence's analyses. Like `ShardRows`, it is not a dataclass so that Prefect leaves it alone."""

    def __init__(self) -> None:
        self.predictions: Predictions | None = None
        self.tally = Tally()


@step
def infer(rows: ShardRows, job: Job, device: str) -> Inferred:
    inferred = Inferred()
    if rows.parsed:
        model = loaded_model(job.model, device)
        with timed(inferred.tally, "infer"):
            inferred.predictions = model.infer(rows.parsed.arrays)
    return inferred
