"""What every task of one annotation run needs to know."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from prefect import task
from prefect.cache_policies import NO_CACHE

from negfocus_storage.dataset.layout import open_dataset
from negfocus_storage.dataset.runs import Tally
from negfocus_storage.folder import Folder
from negfocus_storage.readers.records import ReadOptions
from negfocus_storage.registry import ModelRef

RETRIES = 2
# Finished work is recorded in the dataset, so Prefect has nothing to cache or persist.
step = task(cache_policy=NO_CACHE, persist_result=False, retries=RETRIES, retry_delay_seconds=[1, 5])
single_try = task(cache_policy=NO_CACHE, persist_result=False)


@dataclass(frozen=True, slots=True)
class Job:
    run_id: str
    out: str
    model: ModelRef
    reading: ReadOptions

    @property
    def dataset(self) -> Folder:
        return open_dataset(self.out)


@contextmanager
def timed(tally: Tally, name: str) -> Iterator[None]:
    began = time.perf_counter()
    yield
    tally.seconds[name] = time.perf_counter() - began


def describe_error(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"
