"""Interpret the network's predictions, and write a batch's rows for the flow to commit."""

from negfocus.annotator import Parsed
from negfocus.model.system import Predictions
from negfocus_storage.dataset.batch import Annotated, Batch
from negfocus_tasks.job import Job, Timed, step
from negfocus_tasks.workers import model_parser


@step
def write(batch: Batch, parsed: Timed[Parsed], inferred: Timed[Predictions], job: Job) -> Annotated:
    def rows() -> Annotated:
        found = model_parser(job.model).interpret(parsed.result, inferred.result)
        return Annotated(batch, job.dataset, found, parsed.result.sentence_counts)

    written = Timed(rows)
    written.result.tally.seconds = {"parse": parsed.seconds, "infer": inferred.seconds, "write": written.seconds}
    return written.result
