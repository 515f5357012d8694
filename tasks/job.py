"""What every task of one annotation run needs to know."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from prefect import task
from prefect.cache_policies import NO_CACHE

from negfocus.annotator import Cues
from negfocus_storage.dataset.layout import open_dataset
from negfocus_storage.dataset.options import InputOptions
from negfocus_storage.folder import Folder
from negfocus_storage.registry import ModelRef

T = TypeVar("T")
# Finished work is recorded in the dataset, so Prefect has nothing to cache or persist.
step = task(cache_policy=NO_CACHE, persist_result=False, retries=2, retry_delay_seconds=[1, 5])
single_try = task(cache_policy=NO_CACHE, persist_result=False)


@dataclass(frozen=True, slots=True)
class Job:
    out: str
    model: ModelRef
    cues: Cues
    reading: InputOptions

    @property
    def dataset(self) -> Folder:
        return open_dataset(self.out)


class Timed(Generic[T]):
    """A step's result and its time. Not a dataclass, which Prefect would walk through as a task's argument."""

    def __init__(self, work: Callable[[], T]) -> None:
        began = time.perf_counter()
        self.result = work()
        self.seconds = time.perf_counter() - began
