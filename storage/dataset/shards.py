"""Cutting the work into shards: many small files together, or one part of a large one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from negfocus_storage.dataset.history import Pending
from negfocus_storage.inputs import InputFile

SMALLEST, LARGEST = 1 << 19, 1 << 24  # bytes of text in a shard
MOST_LIMIT = 20_000  # a limited run is one shard, which must fit in a worker
_SHARDS_A_WORKER = 3


@dataclass(frozen=True, slots=True)
class Shard:
    """Whole files, or with `spool` one part of a file."""

    files: tuple[InputFile, ...]
    weight: float
    spool: str | None = None
    part: int = 0
    parts: int = 1
    part_bytes: int = 0
    limit: int | None = None  # read no more records than this

    @classmethod
    def of(cls, files: Sequence[InputFile], limit: int | None = None) -> "Shard":
        return cls(tuple(files), sum(file.weight for file in files), limit=limit)

    def halves(self) -> list["Shard"]:
        half = len(self.files) // 2
        return [Shard.of(self.files[:half]), Shard.of(self.files[half:])] if half and self.limit is None else []


@dataclass(frozen=True, slots=True)
class LargeFile:
    """A file to cut into parts first, of which `done` need not be made again."""

    file: InputFile
    part_bytes: int
    done: frozenset[int]

    @property
    def weight(self) -> int:
        return self.file.weight

    @property
    def files(self) -> tuple[InputFile, ...]:
        return (self.file,)


def shard_size(pending: Sequence[Pending], workers: int) -> int:
    """Enough shards to keep every worker busy, yet none so small that a task's overhead shows."""
    return min(max(sum(item.file.weight for item in pending) // (_SHARDS_A_WORKER * workers), SMALLEST), LARGEST)


def plan_shards(pending: Sequence[Pending], size: int) -> Iterator[Shard | LargeFile]:
    group: list[InputFile] = []
    weight = 0
    for item in pending:
        if item.done:
            yield LargeFile(item.file, item.part_bytes, item.done)
        elif item.file.weight > size or not (item.file.size or item.file.stamp):  # or of unknown size
            yield LargeFile(item.file, size, frozenset())
        else:
            if weight + item.file.weight > size:
                yield Shard.of(group)
                group, weight = [], 0
            group.append(item.file)
            weight += item.file.weight
    if group:
        yield Shard.of(group)
