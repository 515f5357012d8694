"""Split a batch's articles into sentences, and encode those with a possible cue."""

from negfocus.annotator import Parsed
from negfocus.model.encoding import Encoded
from negfocus_storage.dataset.batch import Batch
from negfocus_tasks.job import Job, Timed, step
from negfocus_tasks.workers import model_parser


@step
def parse(batch: Batch, job: Job) -> Timed[Parsed]:
    parser = model_parser(job.model)
    return Timed(lambda: parser.parse(batch.texts(job.dataset), job.cues))


@step
def arrays(parsed: Timed[Parsed]) -> Encoded:
    """A step of its own, so that nothing else travels to the worker with the network."""
    return parsed.result.arrays
