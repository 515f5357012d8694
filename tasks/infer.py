"""Run the network on a batch's sentences."""

from negfocus.model.encoding import Encoded
from negfocus.model.system import Predictions
from negfocus_tasks.job import Job, Timed, step
from negfocus_tasks.workers import loaded_model


@step
def infer(arrays: Encoded, job: Job, device: str) -> Timed[Predictions]:
    model = loaded_model(job.model, device)
    return Timed(lambda: model.infer(arrays))
